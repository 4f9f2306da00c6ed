export { addressOf, EVERYONE, findAddressee, findMentions, OWNER } from "./addressing";
export {
  answerOf,
  answerSchema,
  type EventMetadata,
  eventMetadataSchema,
  eventOf,
  type EventStatus,
  LEDGER_KINDS,
  type Message,
  MESSAGE_ENTRY,
  messageSchema,
  postedTypeSchema,
  provenanceSchema,
  type Question,
  questionOf,
  questionSchema,
  readMessageEntry,
  replyOf,
} from "./message";
export {
  contentField,
  getMessage,
  listMessages,
  messageIdField,
  messagePageSchema,
  messageQueryFields,
  postMessage,
  receiveGithubWebhook,
  setEventStatus,
  warningsField,
} from "./operations";
export { parseSince, sinceSchema } from "./since";
