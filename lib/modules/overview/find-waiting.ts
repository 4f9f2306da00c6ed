import { findItems, type Reader, readDismissed } from "@/lib/modules/inbox";
import type { Item } from "@/lib/modules/inbox/contract";
import { unexpired, UNRESOLVED } from "@/lib/modules/messages";
import { addressOf } from "@/lib/modules/messages/contract";
import { readPlanChanges } from "@/lib/modules/plan";
import type { Task } from "@/lib/modules/plan/contract";
import type { Room } from "@/lib/modules/rooms";
import { detailOf, findSessions } from "@/lib/modules/sessions";
import type { SessionDetail } from "@/lib/modules/sessions/contract";
import type { OverviewContext } from "./handlers";
import type { Overview, WaitingItem } from "./operations";
import { readPlanIfAble } from "./read-room-cards";

/** How long a session's doubtful or failed end waits. */
const NEWS_MS = 7 * 86_400_000;
const MOST_LISTED = 100;
const EXCERPT_LENGTH = 2000;

interface Listed {
  readonly items: readonly WaitingItem[];
  readonly total: number;
}

const NONE: Listed = { items: [], total: 0 };

/** What needs the reader. One who is not named is shown only what would need any person. */
export async function findWaiting(
  context: OverviewContext,
  rooms: readonly Room[],
  reader: Reader,
  { isNamed }: { isNamed: boolean },
): Promise<Pick<Overview, "waiting" | "more_waiting">> {
  const tasks = new Map<string, readonly Task[]>();
  for (const room of isNamed ? rooms : []) {
    tasks.set(room.name, (await readPlanIfAble(context, room))?.tasks ?? []);
  }

  // Concerns are delivered to the person's inbox, and wait for a team's other people too.
  const hasOwnConcerns = isNamed && reader.isPerson;
  const lists = [
    await waitingInSessions(context, rooms, isNamed ? reader.names : []),
    isNamed ? await waitingInInbox(context, reader, tasks) : NONE,
    hasOwnConcerns ? NONE : await findOpenConcerns(context, rooms, reader),
    await waitingInPlans(context, rooms, reader, tasks),
  ];

  const isDismissed = await readDismissed(context, reader);
  const items = new Map(lists.flatMap((list) => list.items).map((item) => [item.id, item]));

  return {
    waiting: [...items.values()].filter(({ id }) => !isDismissed(id)).sort(byUrgency),
    more_waiting: lists.reduce((sum, { items, total }) => sum + total - items.length, 0),
  };
}

function byUrgency(a: WaitingItem, b: WaitingItem): number {
  const holdsUp = ({ kind, inbox_kind: finer }: WaitingItem): number =>
    Number(kind === "turn" || kind === "stalled" || finer === "question");

  return holdsUp(b) - holdsUp(a) || Date.parse(b.since) - Date.parse(a.since);
}

async function waitingInInbox(
  context: OverviewContext,
  reader: Reader,
  tasks: ReadonlyMap<string, readonly Task[]>,
): Promise<Listed> {
  const { items, total } = await findItems(context, reader, {
    state: "open",
    needs: true,
    // The plan says whether a task of the reader's is still open.
    except: ["task_ready"],
    order: "newest",
    limit: MOST_LISTED,
  });

  return { items: items.map((item) => fromItem(item, tasks.get(item.room ?? ""))), total };
}

function fromItem(item: Item, tasks: readonly Task[] = []): WaitingItem {
  const { kind, message_id, options, about } = item;
  const task = tasks.find(({ uid }) => uid === item.task);
  const isAction = kind === "action" || kind === "question";

  return {
    id: message_id ?? item.id,
    kind: kind === "concern" ? kind : isAction ? "action" : "message",
    inbox_kind: kind,
    room: item.room ?? "",
    ...startOf(item.text),
    handles: item.from === null ? [] : [item.from],
    since: item.at,
    message_id,
    options,
    about,
    task: task && { uid: task.uid, title: task.title },
  };
}

function startOf(whole: string): Pick<WaitingItem, "text" | "is_cut"> {
  const text = whole.trim();
  return {
    text: text.slice(0, EXCERPT_LENGTH).toWellFormed(),
    is_cut: text.length > EXCERPT_LENGTH || undefined,
  };
}

async function findOpenConcerns(
  context: OverviewContext,
  rooms: readonly Room[],
  { names }: Reader,
): Promise<Listed> {
  const { message } = context.db.prisma;
  const where = {
    roomId: { in: rooms.map(({ id }) => id) },
    kind: "concern",
    status: { in: UNRESOLVED },
    sender: { notIn: [...names], mode: "insensitive" as const },
    ...unexpired(),
  };
  const rows = await message.findMany({ where, orderBy: { seq: "desc" }, take: MOST_LISTED });

  return {
    total: rows.length < MOST_LISTED ? rows.length : await message.count({ where }),
    items: rows.map((row) => ({
      id: row.id,
      kind: "concern",
      room: rooms.find(({ id }) => id === row.roomId)?.name ?? row.channel,
      ...startOf(row.content),
      handles: [row.sender],
      since: row.createdAt.toISOString(),
      message_id: row.id,
    })),
  };
}

/** The tasks that are kept for the reader and could be done now. */
async function waitingInPlans(
  context: OverviewContext,
  rooms: readonly Room[],
  { names, handle }: Reader,
  tasks: ReadonlyMap<string, readonly Task[]>,
): Promise<Listed> {
  const isOwn = (name: string | null): boolean => name !== null && names.includes(addressOf(name));
  const items: WaitingItem[] = [];

  for (const room of rooms) {
    const own = (tasks.get(room.name) ?? []).filter(
      ({ state, owners, claimed_by }) =>
        owners.some(isOwn) && (state === "ready" || isOwn(claimed_by)),
    );
    const changes = own.length > 0 ? await readPlanChanges(context, room.name) : [];

    for (const { uid, slug, title } of own) {
      const latest = changes.find(({ tasks, ready = [] }) =>
        [...tasks, ...ready].some((task) => task.uid === uid),
      );
      items.push({
        id: `${room.id}:task:${uid}`,
        kind: "task",
        room: room.name,
        ...startOf(title),
        handles: [handle],
        slug,
        task: { uid, title },
        since: latest?.at ?? room.createdAt.toISOString(),
      });
    }
  }
  return { items: items.sort(byUrgency).slice(0, MOST_LISTED), total: items.length };
}

type Need = Pick<WaitingItem, "kind" | "handles">;

/** `names` are the person's own. */
async function waitingInSessions(
  context: OverviewContext,
  rooms: readonly Room[],
  names: readonly string[],
): Promise<Listed> {
  const roomId = { in: rooms.map(({ id }) => id) };
  const lately = { gte: new Date(Date.now() - NEWS_MS) };
  const live = await findSessions(context, { roomId, isLive: true });
  const ended = await findSessions(
    context,
    { roomId, isLive: null, createdAt: lately },
    { take: MOST_LISTED },
  );
  const sessions = [...live, ...ended].map(detailOf);

  const items = sessions.flatMap((session): WaitingItem | [] => {
    const room = session.parent_room_name;
    const isLatest = sessions.find((each) => each.parent_room_name === room) === session;
    const need = session.active ? whileLive(session, names) : onceEnded(session, isLatest);
    if (!need) return [];

    return {
      ...need,
      id: `${session.id}:${need.kind}:${session.stage}:${session.round}`,
      room,
      text: session.topic ?? `Session ${session.short_id}`,
      session: session.short_id,
      since: session.ended_at ?? session.rounds.at(-1)?.opened_at ?? session.created_at,
    };
  });
  return { items, total: items.length };
}

function whileLive(session: SessionDetail, names: readonly string[]): Need | undefined {
  const isPerson = (name: string): boolean =>
    session.seats.find((seat) => seat.handle === name)?.is_person ??
    names.includes(addressOf(name));
  // In the talk it is a person's agent that is awaited, and never the person.
  const people = session.stage === "talk" ? [] : session.waiting_for.filter(isPerson);
  if (people.length > 0) return { kind: "turn", handles: people };

  const silentBefore = session.rounds.at(-2)?.silent_seats ?? [];
  const silent = session.waiting_for.filter((name) => silentBefore.includes(name));
  return silent.length > 0 ? { kind: "stalled", handles: silent } : undefined;
}

/** A failure stops waiting once the room has tried again, and an abort was somebody's choice. */
function onceEnded(session: SessionDetail, isLatest: boolean): Need | undefined {
  const { outcome, verdict, participants: handles } = session;
  if (verdict === "contested" || verdict === "low_confidence")
    return { kind: "contested", handles };
  const hasFailed = outcome?.broken && outcome.reason !== "aborted";
  return hasFailed && isLatest ? { kind: "failed", handles } : undefined;
}
