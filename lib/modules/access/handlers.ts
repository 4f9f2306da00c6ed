import { type Handlers, implement } from "@/lib/platform/operations/implement";
import { signIn, signOut, toLoginView } from "./logins";
import * as operations from "./operations";
import type { AccessContext } from "./service";
import { createToken, listTokens, revokeToken } from "./tokens";

export const accessHandlers: Handlers<AccessContext> = [
  implement(operations.createToken, createToken),
  implement(operations.listTokens, listTokens),
  implement(operations.revokeToken, (context, { id }) => revokeToken(context, id)),
  implement(operations.getLogin, async (_context, _input, { grant }) => toLoginView(grant)),
  implement(operations.signIn, (context, { token }, caller) => signIn(context, token, caller)),
  implement(operations.signOut, (context, _input, caller) => signOut(context, caller)),
];
