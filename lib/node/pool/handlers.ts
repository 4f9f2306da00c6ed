import { implement } from "@/lib/operations/implement";
import { checkIn } from "../alliances/check-in";
import { enterPool, leavePool } from "./change-pool";
import { findNodes, toNodeView } from "./find-nodes";
import { listNodes, registerNode, removeNode } from "./operations";

export const poolHandlers = [
  implement(registerNode, async (hall, { code, ...registration }, caller) => {
    await checkIn(hall, registration.alliance, code, caller);
    return toNodeView(await enterPool(hall, registration));
  }),

  implement(listNodes, findNodes),

  implement(removeNode, (hall, { alliance, node }) => leavePool(hall, alliance, node)),
];
