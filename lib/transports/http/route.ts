import type { Operation } from "@/lib/platform/operations/define";

type RouteHandler = (request: Request) => Promise<Response>;

export interface Endpoints {
  readonly operation: (name: string, request: Request) => Promise<Response>;
  readonly mcp: RouteHandler;
  readonly a2a: RouteHandler;
  readonly agentCard: RouteHandler;
}

/** Next bundles route files apart from the server that hosts them, so the two meet here. */
const bridge = globalThis as { myceliumEndpoints?: Endpoints };

export function connectRoutes(endpoints: Endpoints): void {
  bridge.myceliumEndpoints = endpoints;
}

/** The Next route handler of an operation. */
export function route({ name }: Operation): RouteHandler {
  return (request) => endpoints().operation(name, request);
}

/** The Next route handler of an endpoint with a protocol of its own. */
export function endpoint(name: Exclude<keyof Endpoints, "operation">): RouteHandler {
  return (request) => endpoints()[name](request);
}

function endpoints(): Endpoints {
  if (bridge.myceliumEndpoints) return bridge.myceliumEndpoints;
  throw new Error('Next is running without the Hall. Start it with "npm start" or "npm run dev".');
}
