import type { Door } from "@/lib/operations/caller";
import type { Effort } from "../schemas/need";
import type { SayEnvelope } from "../schemas/signed";
import type { Stage } from "../schemas/table";
import type { Stop } from "../schemas/talk";
import type { Line } from "../state";

interface BySeat {
  readonly handle: string;
  /** Set when the seat's own outside agent acts, which ends the Hall's driving of it. */
  readonly agentDoor?: Door;
}

export interface Offering extends BySeat {
  readonly offer?: readonly { need: string; minutes: number; effort: Effort; guessed?: boolean }[];
  readonly withdraw?: readonly string[];
  /** The seat itself withdraws, as against its hosted agent in a trade. */
  readonly declines?: boolean;
}

export interface Saying extends BySeat, Pick<Line, "source" | "subject"> {
  readonly envelope: SayEnvelope;
  readonly publicKey: string;
}

export type TableEvent =
  | ({ readonly type: "offers" } & Offering)
  | { readonly type: "ready"; readonly handle: string; readonly stage?: "brief" | "offers" }
  | { readonly type: "advance"; readonly from?: Stage }
  | { readonly type: "compared"; readonly sharedSlots: readonly string[] }
  | ({ readonly type: "say" } & Saying)
  | { readonly type: "stop"; readonly stop: Pick<Stop, "id" | "from" | "by"> }
  | { readonly type: "pass"; readonly handle: string }
  | { readonly type: "sentence_kept" }
  | { readonly type: "commit"; readonly handle: string; readonly plan: string }
  | { readonly type: "linked"; readonly session: string }
  | { readonly type: "close" };
