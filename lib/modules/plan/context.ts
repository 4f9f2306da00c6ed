import type { MemoryContext } from "@/lib/modules/memory";
import type { ClaimRenewer } from "./claim-lifetime";
import type { MilestoneKeeper } from "./milestones";
import type { Evidence } from "./store/evidence";

/** What a call has to say of the task whose file it writes, recorded in the same commit. */
export interface Remark extends Pick<Partial<Evidence>, "branch" | "commit" | "landed"> {
  readonly uid?: string;
  readonly note?: string | null;
  /** An import leaves no journals, and some of its tasks are blocked from the start. */
  readonly isImport?: boolean;
  readonly blocks?: readonly { readonly uid: string; readonly reason: string }[];
}

export interface PlanContext extends MemoryContext {
  readonly claimRenewer: ClaimRenewer;
  readonly milestones: MilestoneKeeper;
  /** By room id, for as long as the write lasts. The room's lock keeps it to one at a time. */
  readonly remarks: Map<string, Remark>;
}
