export { BranchesPage as default } from "@/components/branches/branches-page";
