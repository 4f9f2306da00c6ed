import * as z from "zod";

const CHANGE_TYPES = [
  "room_created",
  "room_deleted",
  "memory_changed",
  "plan_changed",
  "index_progress",
  "session_changed",
  "room.table",
  "room.talk",
  "presence_changed",
  "graph_changed",
  "model_used",
  "config_applied",
  "alliance_changed",
  "anchor_changed",
] as const;

export const changeSchema = z.looseObject({
  type: z.enum(CHANGE_TYPES),
  room_name: z.string().optional(),
});

/** A stream item that is not a message. Fields beyond these depend on its `type`. */
export type Change = z.infer<typeof changeSchema>;

export interface NewLogEntry {
  /** The room's name; absent for what concerns the whole Hall. */
  readonly room?: string;
  readonly sessionId?: string;
  /** The handles whose agent streams carry it. */
  readonly audience?: readonly string[];
  /** After this it is no longer replayed. */
  readonly expiresAt?: Date;
  readonly item: object;
}

export interface LogEntry {
  /** Rises in the order of commits, across all rooms. */
  readonly id: number;
  readonly room: string | null;
  readonly sessionId: string | null;
  readonly audience: readonly string[];
  /** The item as JSON, serialised once for every reader. */
  readonly data: string;
}

/** Every field that is given must match. */
export interface LogFilter {
  readonly room?: string;
  readonly sessionId?: string;
  readonly handle?: string;
}

export function matches(entry: LogEntry, { room, sessionId, handle }: LogFilter): boolean {
  return (
    (room === undefined || entry.room === room) &&
    (sessionId === undefined || entry.sessionId === sessionId) &&
    (handle === undefined || entry.audience.includes(handle))
  );
}
