import type { Operation } from "@/lib/operations/define";

type RouteHandler = (request: Request) => Promise<Response>;

export interface Doors {
  readonly operation: (name: string, request: Request) => Promise<Response>;
  readonly mcp: RouteHandler;
  readonly a2a: RouteHandler;
  readonly agentCard: RouteHandler;
}

/** Next bundles route files apart from the server that hosts them, so the two meet here. */
const bridge = globalThis as { myceliumDoors?: Doors };

export function connectRoutes(doors: Doors): void {
  bridge.myceliumDoors = doors;
}

/** The Next route handler of an operation. */
export function route({ name }: Operation): RouteHandler {
  return (request) => doors().operation(name, request);
}

/** The Next route handler of a door with a protocol of its own. */
export function door(name: Exclude<keyof Doors, "operation">): RouteHandler {
  return (request) => doors()[name](request);
}

function doors(): Doors {
  if (bridge.myceliumDoors) return bridge.myceliumDoors;
  throw new Error('Next is running without the Hall. Start it with "npm start" or "npm run dev".');
}
