export { MEDIATOR_HANDLE } from "./names";
export {
  createToken,
  getLogin,
  listTokens,
  type LoginView,
  revokeToken,
  signIn,
  signOut,
  type TokenView,
} from "./operations";
