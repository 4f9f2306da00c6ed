export {
  addTask,
  claimNextTask,
  claimTask,
  getPlan,
  listPlanChanges,
  releaseTask,
  setPlanTitle,
  toggleTask,
} from "./operations";
export {
  decisionOf,
  type Plan,
  PLAN_FOLDER,
  type PlanChange,
  planChanged,
  planChangeSchema,
  type PlanFile,
  planKey,
  type Task,
  type TaskChange,
  withoutDecision,
} from "./plan";
