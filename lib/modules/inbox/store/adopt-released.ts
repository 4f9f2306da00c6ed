import { toMessage, unexpired, UNRESOLVED } from "@/lib/modules/messages";
import { addressOf, findMentions } from "@/lib/modules/messages/contract";
import { planChanged, type TaskChange, withoutDecision } from "@/lib/modules/plan/contract";
import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import { asOneStatement } from "@/lib/platform/db/steps";
import type { NewLogEntry } from "@/lib/platform/events";
import { ANYONE, type Names } from "../rule/delivery";
import { effectsOf } from "../rule/rule";
import { type Placed, toSteps } from "./record-items";

const DONE = { reader: "", subject: "adopted" };

// How far back version 0.1 looked: for an agent's messages, and for the person's.
const LOOK_BACK = 500;
const PERSONS_DAY_MS = 24 * 3_600_000;

/** Stores, once, what version 0.1 would still have told: it kept a position, and no items. */
export async function adoptReleasedInboxes({ bus, db }: Context, names: Names): Promise<void> {
  if ((await db.prisma.inboxMark.count({ where: DONE })) > 0) return;

  await bus.transact(async (tx) => {
    const data = { ...DONE, at: new Date() };
    if ((await tx.db.inboxMark.createMany({ data, skipDuplicates: true })).count === 0) return;

    const rows = await tx.db.inbox.findMany();
    const told = new Map(rows.map(({ agentId, toldUntil }) => [agentId, toldUntil]));
    const steps = toSteps([
      ...(await untoldMessages(tx.db, told, names)),
      ...(await untoldTasks(tx.db, told, names)),
    ]);
    if (Object.keys(steps).length > 0) await tx.db.$executeRaw(asOneStatement(steps));

    await tx.db.inboxName.createMany({
      data: [...told.keys()]
        .filter((handle) => !handle.includes("\n"))
        .map((handle) => ({ name: addressOf(handle), handle, isPerson: false, seenAt: data.at })),
      skipDuplicates: true,
    });
  });
}

async function untoldMessages(
  db: Queries,
  told: ReadonlyMap<string, bigint>,
  names: Names,
): Promise<Placed[]> {
  const head = (await db.message.aggregate({ _max: { seq: true } }))._max.seq ?? 0n;
  const lately = new Date(Date.now() - PERSONS_DAY_MS);
  const rows = await db.message.findMany({
    where: {
      AND: unexpired(),
      OR: [
        { seq: { gte: head - BigInt(LOOK_BACK) } },
        { status: { in: UNRESOLVED } },
        {
          recipient: { not: null },
          type: { not: "coordination_tick" },
          createdAt: { gte: lately },
        },
      ],
    },
    include: { room: true },
    orderBy: { seq: "asc" },
  });
  const toldUntil = new Map([...told].map(([handle, seq]) => [addressOf(handle), seq]));

  return rows.flatMap((row) =>
    effectsOf({ type: "message", item: toMessage(row) }, names)
      .filter((effect) => {
        if ("withdraw" in effect || effect.to === ANYONE) return false;
        return names.person.includes(effect.to)
          ? row.status !== null || row.createdAt >= lately
          : row.seq > (toldUntil.get(effect.to) ?? 0n);
      })
      .map((effect) => ({ ...effect, room: row.room.name, at: row.createdAt })),
  );
}

async function untoldTasks(
  db: Queries,
  told: ReadonlyMap<string, bigint>,
  names: Names,
): Promise<Placed[]> {
  const untold: Placed[] = [];

  for (const [key, position] of told) {
    const [handle = "", room] = key.split("\n");
    if (room === undefined) continue;

    const entries = await db.logEntry.findMany({
      where: { room, type: planChanged.type, id: { gt: position } },
      orderBy: { id: "desc" },
      take: LOOK_BACK,
    });
    for (const entry of entries.toReversed()) {
      for (const effect of effectsOf(withReadyTasks(room, planChanged.read(entry)?.tasks), names)) {
        if ("withdraw" in effect || effect.from === handle) continue;
        const isTheirs = effect.to === ANYONE || addressOf(effect.to) === addressOf(handle);
        if (isTheirs) untold.push({ ...effect, to: handle, room });
      }
    }
  }
  return untold;
}

/** That version's tasks had no uids and waited on nothing, so each new one was ready. */
function withReadyTasks(room: string, changes: readonly TaskChange[] = []): NewLogEntry {
  const opened = changes.filter(({ kind }) => kind === "added" || kind === "unticked");

  return planChanged.entry({
    room_name: room,
    tasks: opened.map((change) => ({ ...change, actor: change.by })),
    ready: opened.map(({ id, text }) => ({
      uid: id,
      text,
      title: withoutDecision(text),
      owners: findMentions(text),
    })),
  });
}
