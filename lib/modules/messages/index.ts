export { answerMessage, hasAnswer } from "./answer-message";
export { findMessages, isUnexpired, unexpired, UNRESOLVED, MESSAGE_HISTORY } from "./find-messages";
export { messageHandlers, type MessagesContext, openMessages } from "./handlers";
export { type NewMessage, recordMessages, toMessage } from "./record-message";
export { searchMessages } from "./search-messages";
export { type FoundMessage, requireMessage } from "./require-message";
export { refuseMediatorsName } from "./send-message";
