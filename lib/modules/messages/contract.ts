export {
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
