export {
  awaitWake,
  describeIdle,
  type IdleAgent,
  idleChanged,
  listIdleAgents,
  reportExit,
  reportPrompt,
} from "./operations";
