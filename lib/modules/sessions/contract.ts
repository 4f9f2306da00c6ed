export { sessionChanged, tableChanged, talkChanged } from "./events";
export {
  abortNegotiation,
  attachToOptions,
  awaitNegotiation,
  decideNegotiation,
  dropSeat,
  getNegotiation,
  getPreferences,
  getSession,
  joinSession,
  listSessionMessages,
  listSessions,
  postEnvelope,
  replyToTick,
  setPreferences,
  spawnSession,
  startNegotiation,
} from "./operations";
export { describeGrounds, describeQuality, isContested } from "./quality/verdict";
export { type AttachmentsInput, type TaskInput } from "./schemas/attachments";
export { issueField, type OfferView } from "./schemas/offer";
export type { Consensus, OutcomeView } from "./schemas/outcome";
export { type DeclaredPreferences, preferencesSchema } from "./schemas/preferences";
export type { Metrics, Verdict } from "./schemas/quality";
export {
  type Action,
  type Answer,
  type ReplyInput,
  replySchema,
  revisionCauseSchema,
} from "./schemas/reply";
export {
  type Ask,
  askSchema,
  episodeKey,
  type NegotiationStatus,
  type RoundView,
  type SeatView,
  type SessionDetail,
  type SessionSummary,
  sessionSummarySchema,
} from "./schemas/session";
export { type AwaitResult, HIDDEN_FROM_GUESTS, type Tick, type Waiting } from "./schemas/tick";
export { readSentence } from "./table/hosted/addressee";
export {
  acceptInvite,
  advanceTable,
  askToSay,
  changeNeed,
  closeTable,
  commitToPlan,
  createInvite,
  getInvite,
  getMe,
  getOwnSeat,
  getSignedLines,
  getTable,
  getTalk,
  markReady,
  offerOnNeed,
  passTurn,
  postSignedLine,
  previewBrief,
  putBrief,
  sayLine,
} from "./table/operations";
export type { AskKind, Brief, FeedItem, InferredWish, Me } from "./table/schemas/brief";
export { type Effort, effortSchema } from "./table/schemas/need";
export { sayEnvelopeSchema } from "./table/schemas/signed";
export type { Moment, NeedOffer, Plan, Stage, TableView } from "./table/schemas/table";
export {
  type Intent,
  intentSchema,
  type LineView,
  MAX_LINE_LENGTH,
  type Stop,
  type TalkView,
} from "./table/schemas/talk";
export { EVERYONE } from "./table/state";
export {
  describeLine,
  describeNeeds,
  describeOffer,
  describePlans,
  ownOffers,
} from "./table/views/as-text";
export {
  AMENDED,
  awaitAsText,
  describePosition,
  firstTurnAsText,
  followUpAsText,
  OUTCOME_STANDS,
} from "./views/await-as-text";
export { describeOptions, findDescription } from "./views/options-as-text";
