import type { SessionDetail, TableView, TalkView } from "@/lib/modules/sessions/contract";

/** All that is public about a session: as it stands, or as it stood at a step of its replay. */
export interface Sitting {
  readonly session: SessionDetail;
  readonly table: TableView;
  readonly talk: TalkView;
}
