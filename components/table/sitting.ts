import type { SessionDetail } from "@/lib/negotiation/schemas/session";
import type { TableView } from "@/lib/table/schemas/table";
import type { TalkView } from "@/lib/table/schemas/talk";

/** All that is public about a session: as it stands, or as it stood at a step of its replay. */
export interface Sitting {
  readonly session: SessionDetail;
  readonly table: TableView;
  readonly talk: TalkView;
}
