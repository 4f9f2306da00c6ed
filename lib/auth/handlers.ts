import { implement } from "@/lib/operations/implement";
import { beginLogin, endLogin, toLoginView } from "./logins";
import { createToken, getLogin, listTokens, revokeToken, signIn, signOut } from "./operations";
import { endToken, findMemberTokens, issueToken } from "./tokens";

export const authHandlers = [
  implement(createToken, issueToken),
  implement(listTokens, findMemberTokens),
  implement(revokeToken, (hall, { id }) => endToken(hall, id)),
  implement(getLogin, async (_hall, _input, { grant }) => toLoginView(grant)),
  implement(signIn, (hall, { token }, caller) => beginLogin(hall, token, caller)),
  implement(signOut, (hall, _input, caller) => endLogin(hall, caller)),
];
