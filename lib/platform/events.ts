import * as z from "zod";

/** Which streams carry a log entry, and for how long. */
export interface Placement {
  /** The room's name; absent for what concerns the whole Hall. */
  readonly room?: string;
  readonly sessionId?: string;
  /** The handles whose agent streams carry it. */
  readonly audience?: readonly string[];
  /** After this it is no longer replayed. */
  readonly expiresAt?: Date;
}

export interface NewLogEntry<Item extends object = object> extends Placement {
  readonly type: string;
  readonly item: Item;
}

export interface LogEntry {
  /** Rises in the order of commits, across all rooms. */
  readonly id: number;
  readonly type: string;
  readonly room: string | null;
  readonly sessionId: string | null;
  readonly audience: readonly string[];
  /** The item as JSON, serialised once for every reader. */
  readonly data: string;
}

/** One type of log item, as its module declares it. Safe to import in the browser. */
export interface EventType<Schema extends z.ZodObject, Fields> {
  readonly type: string;
  readonly schema: Schema;
  entry(fields: Fields, placement?: Placement): NewLogEntry<z.output<Schema>>;
  /** The entry's item, if it is of this type. */
  read(entry: Pick<LogEntry, "type" | "data">): z.output<Schema> | undefined;
}

type Tagged<Type extends string, Shape extends z.ZodRawShape> = z.ZodObject<
  { type: z.ZodLiteral<Type> } & Shape
>;

/** An item that names its own `type`. One that has a `room_name` goes on that room's stream. */
export function defineEvent<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): EventType<Tagged<Type, Shape>, z.output<z.ZodObject<Shape>>> {
  type Item = z.output<Tagged<Type, Shape>>;
  return {
    type,
    schema: z.object({ type: z.literal(type), ...shape }),
    entry: (fields, placement) => ({
      room: (fields as { room_name?: string }).room_name,
      ...placement,
      type,
      item: { type, ...fields } as Item,
    }),
    read: (entry) => (entry.type === type ? (JSON.parse(entry.data) as Item) : undefined),
  };
}

/** Stands where older entries have been deleted. A reader who meets it should read its state anew. */
export const logTrimmed = defineEvent("log_trimmed", {});

/** Every field that is given must match. */
export interface LogFilter {
  readonly room?: string;
  readonly sessionId?: string;
  readonly handle?: string;
  readonly types?: readonly string[];
}

export function matches(entry: LogEntry, { room, sessionId, handle, types }: LogFilter): boolean {
  return (
    (room === undefined || entry.room === room) &&
    (sessionId === undefined || entry.sessionId === sessionId) &&
    (handle === undefined || entry.audience.includes(handle)) &&
    (types === undefined || types.includes(entry.type))
  );
}
