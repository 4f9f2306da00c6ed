export { type InboxContext, openInbox } from "./context";
export type { Reader } from "./directory";
export { inboxHandlers } from "./handlers";
export { collectNotices } from "./notices";
export { findItems, sweepInbox } from "./store/items";
export { peekInbox, readDismissed, STIRRING_TYPES } from "./read-inbox";
export { readMarks, setMark } from "./store/marks";
