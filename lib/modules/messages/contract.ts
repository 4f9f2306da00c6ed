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
} from "./message";
export {
  listMessages,
  messagePageSchema,
  messageQueryFields,
  postMessage,
  receiveGithubWebhook,
  setEventStatus,
} from "./operations";
