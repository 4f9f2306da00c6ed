export { type InboxContext, inboxHandlers } from "./handlers";
export { collectNotices } from "./notices";
