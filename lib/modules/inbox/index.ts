export { type InboxContext, openInbox } from "./context";
export { inboxHandlers } from "./handlers";
export { collectNotices } from "./notices";
export { sweepInbox } from "./store/items";
export { peekInbox, STIRRING_TYPES } from "./read-inbox";
