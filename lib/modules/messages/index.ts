export { findMessages, isUnexpired, unexpired, UNRESOLVED } from "./find-messages";
export { messageHandlers, type MessagesContext, openMessages } from "./handlers";
export { type NewMessage, recordMessages } from "./record-message";
