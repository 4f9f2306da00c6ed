import { addressOf } from "@/lib/modules/messages/contract";
import { Prisma } from "@/lib/platform/db/generated/client";
import { asJson, type Steps } from "@/lib/platform/db/steps";
import type { NewLogEntry } from "@/lib/platform/events";
import { ANYONE, type Delivery, type Effect, type Names } from "../rule/delivery";
import { effectsOf } from "../rule/rule";

const { sql } = Prisma;

/** An agent that has not called in a room for this long has its briefing for what is open to anyone. */
export const MEMBER_FOR_MS = 24 * 3_600_000;

/** An effect, with the room and the time of its event. */
export type Placed<Kind extends Effect = Effect> = Kind & {
  readonly room?: string;
  readonly at?: Date;
};

/** The inbox's part in the commit of these entries. */
export function stepsFor(entries: readonly NewLogEntry[], names: Names): Steps {
  return toSteps(
    entries.flatMap((entry) =>
      effectsOf(entry, names).map((effect) => ({ ...effect, room: entry.room })),
    ),
  );
}

export function toSteps(effects: readonly Placed[]): Steps {
  const deliveries = outstanding(effects);
  const outdated = effects.flatMap(({ room, ...effect }) => {
    if ("withdraw" in effect) return { room, subject: effect.withdraw };
    return effect.subject ? { room, subject: effect.subject, recipient: recipientOf(effect) } : [];
  });

  // Both parts see the table as it was, so the deletion cannot take the new rows.
  return {
    ...(outdated.length > 0 && { inbox_outdated: deletion(outdated) }),
    ...(deliveries.length > 0 && { inbox_delivered: insertion(deliveries) }),
  };
}

/** The deliveries that no later effect of the same commit replaces or withdraws. */
function outstanding(effects: readonly Placed[]): Placed<Delivery>[] {
  const settled = new Set<string>();

  return effects
    .toReversed()
    .flatMap((effect) => {
      const subject = "withdraw" in effect ? effect.withdraw : effect.subject;
      const forAll = `${effect.room}\n${subject}`;
      if ("withdraw" in effect) {
        settled.add(forAll);
        return [];
      }

      const forOne = `${forAll}\n${recipientOf(effect)}`;
      const isReplaceable = subject && !effect.messageId;
      if (isReplaceable && (settled.has(forAll) || settled.has(forOne))) return [];
      settled.add(forOne);
      return effect;
    })
    .toReversed();
}

function recipientOf({ to }: Delivery): string | undefined {
  return to === ANYONE ? undefined : addressOf(to);
}

/** The planner takes any JSON for a hundred rows, and `OFFSET 0` keeps it from reading every item. */
function deletion(outdated: readonly object[]): Prisma.Sql {
  return sql`
    DELETE FROM inbox_items WHERE id = ANY (ARRAY(
      SELECT found.id
      FROM json_to_recordset(${asJson(outdated)}) AS old(room text, subject text, recipient text),
      LATERAL (
        SELECT id FROM inbox_items
        WHERE subject = old.subject AND read_at IS NULL AND message_id IS NULL
          AND room_id IS NOT DISTINCT FROM (SELECT id FROM rooms WHERE name = old.room)
          AND recipient = coalesce(old.recipient, recipient)
        OFFSET 0
      ) AS found
    ))`;
}

function insertion(deliveries: readonly Placed<Delivery>[]): Prisma.Sql {
  const now = new Date();
  const rows = deliveries.map(({ to, from, except = [], at = now, ...delivery }, place) => ({
    ...delivery,
    place,
    at,
    actor: from,
    recipient: to === ANYONE ? undefined : addressOf(to),
    skipped: [...except, from ?? ""].map(addressOf),
  }));

  return sql`
    INSERT INTO inbox_items (
      room_id, recipient, kind, needs, actor, subject, message_id, task, text, command, tool, created_at
    )
    SELECT rooms.id, coalesce(new.recipient, member.name), kind, needs, actor, subject, "messageId",
      task, text, command, tool, at
    FROM json_to_recordset(${asJson(rows)}) AS new(
        place int, room text, recipient text, skipped text[], kind text, needs boolean, actor text,
        subject text, "messageId" uuid, task text, text text, command text, tool text, at timestamptz
      )
      LEFT JOIN rooms ON rooms.name = new.room
      LEFT JOIN inbox_members AS member ON new.recipient IS NULL AND member.room_id = rooms.id
        AND member.name <> ALL (skipped)
        AND member.seen_at > ${new Date(now.getTime() - MEMBER_FOR_MS)}
    WHERE coalesce(new.recipient, member.name) IS NOT NULL
    ORDER BY place`;
}
