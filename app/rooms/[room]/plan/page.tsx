export { PlanPage as default } from "@/components/plan/plan-page";
