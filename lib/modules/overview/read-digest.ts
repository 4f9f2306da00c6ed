import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import type { Reader } from "@/lib/modules/inbox";
import { BY_HAND } from "@/lib/modules/memory/contract";
import { readLandingTimes, readPlanChanges, readSilences } from "@/lib/modules/plan";
import type { Plan, Task } from "@/lib/modules/plan/contract";
import { readRoster } from "@/lib/modules/presence";
import { type Conflict, describeConflict } from "@/lib/modules/presence/contract";
import type { Room } from "@/lib/modules/rooms";
import { findSessions, summaryOf } from "@/lib/modules/sessions";
import type { SessionSummary } from "@/lib/modules/sessions/contract";
import { excerpt } from "@/lib/platform/text/format";
import { withoutMarks } from "@/lib/platform/text/one-line";
import { headlineOf } from "./describe-waiting";
import { findWaiting } from "./find-waiting";
import type { OverviewContext } from "./handlers";
import type { Digest, DigestLine, DigestPart, WaitingItem } from "./operations";
import { readPlanIfAble } from "./read-room-cards";

const MOST_LINES = 50;
const LINE_CHARACTERS = 200;
/** A session's row has no time for its end, and none lasts this long. */
const LONGEST_SESSION_MS = 30 * 86_400_000;
const MOST_SESSIONS = 200;
/** Longer than an agent is silent for a run of the tests, and well before its claim lapses. */
const LONG_SILENCE_MS = 10 * 60_000;

/** "Since you left", by rule, from what the plans, the sessions and the inbox hold now. */
export async function readDigest(
  context: OverviewContext,
  rooms: readonly Room[],
  reader: Reader,
  since: Date | undefined,
): Promise<Digest> {
  const until = new Date().toISOString();
  const isNew = (at: string | null): boolean => at !== null && (!since || new Date(at) > since);

  const done: DigestLine[] = [];
  const landed: DigestLine[] = [];
  const unlanded: DigestLine[] = [];
  const stuck: DigestLine[] = [];

  for (const room of rooms) {
    const plan = await readPlanIfAble(context, room);
    if (!plan) continue;

    const landedAt = await readLandingTimes(context, room);

    for (const task of plan.tasks.filter(({ state, parent }) => state === "done" && !parent)) {
      const at = landedAt.get(task.uid) ?? null;

      if (isNew(task.done_at)) done.push(doneLine(room, task));
      else if (task.landed === false) unlanded.push(doneLine(room, task));
      else if (isNew(at)) landed.push({ ...doneLine(room, task), at, note: null });
    }
    stuck.push(...(await findStuck(context, room, plan)));
  }

  const { waiting, more_waiting } = await findWaiting(context, rooms, reader, { isNamed: true });
  const { conflicts = [] } = await readRoster(context, reader.grant);
  stuck.push(...conflicts.filter(({ tried }) => tried).map(conflictLine));

  const isStuck = ({ kind }: WaitingItem): boolean => kind === "stalled" || kind === "failed";

  return {
    since: since?.toISOString() ?? null,
    until,
    done: toPart(done),
    landed: toPart(landed),
    unlanded: toPart(unlanded),
    decided: await findDecided(context, rooms, since),
    stuck: toPart([...stuck, ...waiting.filter(isStuck).map(waitingLine)]),
    needs: {
      lines: waiting.slice(0, MOST_LINES).map(waitingLine),
      total: waiting.length + more_waiting,
    },
  };
}

function toPart(lines: readonly DigestLine[], total = lines.length): DigestPart {
  const newestFirst = lines.toSorted((a, b) => (b.at ?? "").localeCompare(a.at ?? ""));
  return { lines: newestFirst.slice(0, MOST_LINES), total };
}

function taskLine({ name }: Room, { uid, title }: Task): DigestLine {
  const text = excerpt(title, LINE_CHARACTERS);
  return { room: name, text, by: [], note: null, at: null, source: { type: "task", id: uid } };
}

function doneLine(room: Room, task: Task): DigestLine {
  const { done_by: by, done_at: at, landed, branch } = task;
  const unlanded = branch ? `on ${branch}, not landed` : "not landed";
  const note = landed === null ? null : landed ? "landed" : unlanded;

  return { ...taskLine(room, task), by: by ? [authorName(by)] : [], at, note };
}

function authorName(author: string): string {
  if (author === MEDIATOR_HANDLE) return "the mediator";
  return author === BY_HAND ? "an edit on disk" : author;
}

/** Blocked tasks, those that a holder left without a word, and what keeps a plan from being worked. */
async function findStuck(context: OverviewContext, room: Room, plan: Plan): Promise<DigestLine[]> {
  const changes = (await readPlanChanges(context, room.name)).flatMap(({ at, tasks }) =>
    tasks.map((change) => ({ ...change, at })),
  );

  const silences = await readSilences(context, room, LONG_SILENCE_MS);
  const tasks = plan.tasks.flatMap((task): DigestLine | [] => {
    const { claimed_by: holder } = task;
    const silence = task.state === "claimed" && silences.get(task.uid);
    if (holder && silence) return { ...taskLine(room, task), by: [holder], note: silence };
    if (task.state !== "blocked" && task.state !== "ready") return [];
    const latest = changes.find(({ uid, kind }) => uid === task.uid && kind !== "noted");
    const line = { ...taskLine(room, task), at: latest?.at ?? null };

    if (task.state === "ready") {
      const isLeft = latest?.kind === "lapsed";
      return isLeft ? { ...line, by: [latest.by], note: "the claim lapsed" } : [];
    }
    if (task.parent && !task.blocked_reason) return [];

    const note = excerpt(task.blocked_reason ?? "blocked", LINE_CHARACTERS);
    return { ...line, by: holder && !note.startsWith(`${holder} `) ? [holder] : [], note };
  });

  const faults = plan.warnings
    .filter(({ kind }) => kind === "cycle" || kind === "unreadable")
    .map(({ message }): DigestLine => ({
      room: room.name,
      text: excerpt(message, LINE_CHARACTERS),
      by: [],
      note: null,
      at: null,
      source: { type: "plan", id: "" },
    }));

  return [...tasks, ...faults];
}

function conflictLine(conflict: Conflict): DigestLine {
  return {
    room: conflict.room,
    text: excerpt(describeConflict(conflict), LINE_CHARACTERS),
    by: [],
    note: null,
    at: new Date(conflict.since_ms).toISOString(),
    source: { type: "forecast", id: conflict.id },
  };
}

async function findDecided(
  context: OverviewContext,
  rooms: readonly Room[],
  since = new Date(0),
): Promise<DigestPart> {
  const roomId = { in: rooms.map(({ id }) => id) };
  const createdAt = { gte: new Date(Math.max(0, since.getTime() - LONGEST_SESSION_MS)) };
  const stored = await findSessions(
    context,
    { roomId, state: "complete", createdAt },
    { take: MOST_SESSIONS },
  );
  const agreed = stored
    .map(summaryOf)
    .filter(({ ended_at: at, outcome }) => at && new Date(at) > since && !outcome?.broken);

  // The mediator's notes are the records of those sessions.
  const where = {
    roomId,
    key: { startsWith: "decisions/" },
    updatedAt: { gt: since },
    updatedBy: { not: MEDIATOR_HANDLE },
    supersededBy: null,
  };
  const { memory } = context.db.prisma;
  const notes = await memory.findMany({
    where,
    select: { key: true, title: true, body: true, updatedBy: true, updatedAt: true, roomId: true },
    orderBy: { updatedAt: "desc" },
    take: MOST_LINES,
  });
  const noteLines = notes.map(({ key, title, body, ...note }): DigestLine => ({
    room: rooms.find(({ id }) => id === note.roomId)?.name ?? null,
    text: excerpt(
      title ?? (withoutMarks(body.slice(0, 1000).toWellFormed()) || key),
      LINE_CHARACTERS,
    ),
    by: [authorName(note.updatedBy)],
    note: null,
    at: note.updatedAt.toISOString(),
    source: { type: "memory", id: key },
  }));
  const noteCount = notes.length < MOST_LINES ? notes.length : await memory.count({ where });

  const superseded = await memory.findMany({
    where: { roomId, folder: "decisions", updatedAt: { gt: since }, supersededBy: { not: null } },
    select: { key: true },
  });
  const agreementLines = agreed.map((session) => {
    const isSuperseded = superseded.some(({ key }) => key.endsWith(`-${session.short_id}`));
    return { ...agreementLine(session), ...(isSuperseded ? { note: "superseded" } : {}) };
  });

  return toPart([...agreementLines, ...noteLines], agreed.length + noteCount);
}

function agreementLine(session: SessionSummary): DigestLine {
  const { topic, outcome, verdict } = session;
  const isDoubtful = verdict === "contested" || verdict === "low_confidence";

  return {
    room: session.parent_room_name,
    text: excerpt([topic, outcome?.plan].filter(Boolean).join(": "), LINE_CHARACTERS),
    by: session.participants,
    note: isDoubtful ? verdict.replace("_", " ") : null,
    at: session.ended_at,
    source: { type: "session", id: session.short_id },
  };
}

function waitingLine(item: WaitingItem): DigestLine {
  const { room, text, options, since: at } = item;

  return {
    room: room || null,
    text: `${headlineOf(item)}: ${text}${item.is_cut ? "…" : ""}`,
    by: [],
    note: options?.length ? options.join(" | ") : null,
    at,
    source: sourceOf(item),
  };
}

function sourceOf({ id, message_id: message, session, task }: WaitingItem): DigestLine["source"] {
  if (message) return { type: "message", id: message };
  if (session) return { type: "session", id: session };
  return task ? { type: "task", id: task.uid } : { type: "inbox", id };
}
