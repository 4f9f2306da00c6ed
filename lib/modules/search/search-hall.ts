import { folderOf } from "@/lib/modules/memory/contract";
import { findRooms, requireRoom, type Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { type Grant, reachesRoom } from "@/lib/platform/operations/grant";
import { type Found, foundNote, type searchHall, type SearchMode } from "./operations";
import { parseQuery } from "./query";
import { COMPARED_BY_MEANING, type Findable, rankItems, wordsOf } from "./rank-items";
import { searchRoom, sumUp } from "./search-room";
import type { SearchContext } from "./service";

type Request = ParsedInputOf<typeof searchHall>;

/** How many messages or tasks that have a word of the query are ranked, over all rooms. */
const MAX_CANDIDATES = 600;
const MIN_CANDIDATES_IN_ROOM = 50;

/** One list of notes, messages and tasks, from any number of rooms. */
export async function searchRooms(
  context: SearchContext,
  request: Request,
  grant: Grant | undefined,
): Promise<OutputOf<typeof searchHall>> {
  const rooms = await chooseRooms(context, request.rooms, grant);
  const found: Found[] = [];
  const notices = new Set<string>();
  let mode = request.mode;

  for (const room of request.in.includes("notes") ? rooms : []) {
    const answer = await searchRoom(context, room, { ...request, mode }, { isCompared: true });
    found.push(...answer.results.map(foundNote));
    if (answer.notice)
      notices.add(rooms.length > 1 ? `${room.name}: ${answer.notice}` : answer.notice);
    mode = answer.mode;
  }

  if (request.in.some((kind) => kind !== "notes")) {
    if (mode !== "keyword" && !(await context.embeddings.whenLoaded())) mode = "keyword";
    found.push(...(await searchItems(context, rooms, request, mode)));
  }

  // A plan's file would only repeat the tasks that were found in it.
  const withTasks = new Set(
    found.filter(({ kind, weak }) => kind === "task" && !weak).map(({ room_name }) => room_name),
  );
  const results = found
    .filter(
      ({ kind, id, room_name }) =>
        kind !== "note" || folderOf(id) !== "plan" || !withTasks.has(room_name),
    )
    .filter(({ similarity }) => similarity === null || similarity >= (request.min_similarity ?? -1))
    .sort((a, b) => b.score - a.score)
    .slice(0, request.limit);
  const [notice] = notices;
  return { results, total: results.length, mode, ...sumUp(results), ...(notice ? { notice } : {}) };
}

async function chooseRooms(
  context: SearchContext,
  names: readonly string[] | null | undefined,
  grant: Grant | undefined,
): Promise<Room[]> {
  if (!names) return (await findRooms(context)).filter(({ name }) => reachesRoom(grant, name));

  if (!names.every((name) => reachesRoom(grant, name))) {
    const detail = `This token reaches only ${grant?.rooms?.join(", ")}. Ask the owner for one that reaches more.`;
    throw new HallError("forbidden", detail, { code: "wrong_room", rooms: grant?.rooms });
  }
  const rooms = await Promise.all(names.map((name) => requireRoom(context, name)));
  return [...new Map(rooms.map((room) => [room.id, room])).values()];
}

async function searchItems(
  context: SearchContext,
  rooms: readonly Room[],
  request: Request,
  mode: SearchMode,
): Promise<Found[]> {
  const query = parseQuery(request.query);
  const sources = [...new Set(request.in)].flatMap(
    (kind) => context.search.sources.get(kind) ?? [],
  );
  const shares = Math.max(1, rooms.length * sources.length);
  const wanted = {
    words: wordsOf(query),
    most: Math.max(MIN_CANDIDATES_IN_ROOM, Math.ceil(MAX_CANDIDATES / shares)),
    latest: mode === "keyword" ? 0 : Math.ceil(COMPARED_BY_MEANING.latest / shares),
  };

  const lists: Findable[][] = [];
  for (const room of rooms) {
    for (const source of sources) lists.push(await source(room, wanted));
  }
  const latest = new Set(lists.flatMap((list) => list.slice(0, wanted.latest)));
  return rankItems(context, lists.flat(), latest, query, { mode, limit: request.limit });
}
