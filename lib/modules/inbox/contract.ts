export { commandFor, describeAsk } from "./describe-ask";
export { awaitNews, getBriefing, hasNews, listAsks, type News } from "./operations";
