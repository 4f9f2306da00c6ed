export { authenticate, beyondTheTable, findGuestSeats, requireAccess } from "./authenticate";
export { accessHandlers } from "./handlers";
export { limitTries, type TryLimit } from "./limits";
export { noteLiveTokens, readLiveTokenIds } from "./live-tokens";
export { LOGIN_LIFE_S } from "./logins";
export { type AccessContext, openAccess } from "./service";
export { requireFreeName } from "./tokens";
