export { commandFor, describeAsk } from "./describe-ask";
export { describeItem, type Item, type ItemKind } from "./item";
export {
  awaitNews,
  dismissItems,
  getBriefing,
  hasNews,
  type Inbox,
  inboxChanged,
  listAsks,
  type News,
  peekInbox,
  takeInbox,
} from "./operations";
export { wakingHeld } from "./rule/waking";
