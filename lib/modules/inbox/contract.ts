export { commandFor, describeAsk } from "./describe-ask";
export { describeItem, type Item, type ItemKind, itemKindSchema } from "./item";
export {
  answerQuestion,
  askQuestion,
  awaitNews,
  dismissItems,
  getBriefing,
  getQuestion,
  hasNews,
  type Inbox,
  inboxChanged,
  listAsks,
  type News,
  peekInbox,
  type QuestionView,
  takeInbox,
} from "./operations";
export { wakingHeld } from "./rule/waking";
