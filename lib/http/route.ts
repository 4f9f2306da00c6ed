import type { Operation } from "@/lib/operations/define";

export type ServeOperation = (name: string, request: Request) => Promise<Response>;

/** Next bundles route files apart from the server that hosts them, so the two meet here. */
const bridge = globalThis as { myceliumServeOperation?: ServeOperation };

export function connectRoutes(serve: ServeOperation): void {
  bridge.myceliumServeOperation = serve;
}

/** The Next route handler of an operation. */
export function route({ name }: Operation): (request: Request) => Promise<Response> {
  return (request) => {
    if (bridge.myceliumServeOperation) return bridge.myceliumServeOperation(name, request);
    throw new Error(
      'Next is running without the Hall. Start it with "npm start" or "npm run dev".',
    );
  };
}
