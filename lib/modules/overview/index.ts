export { type OverviewContext, overviewHandlers } from "./handlers";
