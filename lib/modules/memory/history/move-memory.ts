import { randomUUID } from "node:crypto";
import type { Room } from "@/lib/modules/rooms";
import { Prisma } from "@/lib/platform/db/generated/client";
import { HallError } from "@/lib/platform/errors/hall-error";
import { foldFileName } from "@/lib/platform/files/file-identity";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { splitFrontmatter } from "../format/frontmatter";
import { finderOf, namesOf } from "../format/links";
import { textOf } from "../format/note";
import { stampHeader } from "../format/stamp-header";
import { folderOf, joinPath } from "../key";
import { memoryNotFound } from "../read-memories";
import type { MemoryContext } from "../service";
import { presentMemory } from "../store/memory-rows";
import { removeFile } from "../store/replace-files";
import {
  type Destination,
  encodeFile,
  explainingStorageErrors,
  openDestinations,
  type Save,
  saveFiles,
} from "../store/save-files";
import { type Current, syncFiles, withMemoryFiles } from "../store/sync-files";
import { checkBase } from "../write-memories";
import { mendLinks, type Move } from "./mend-links";
import type { moveMemory } from "./operations";

type Request = Omit<ParsedInputOf<typeof moveMemory>, "room">;
type Moved = OutputOf<typeof moveMemory>;

export async function renameMemory(
  context: MemoryContext,
  room: Room,
  request: Request,
  author: string,
): Promise<Moved> {
  const { key, to } = request;
  if (key === to) throw new HallError("invalid", `"${key}" has that key already.`);

  await context.memory.awaitFirstScan(room);
  return withMemoryFiles(context, room, async () => {
    const isRespelled = folderOf(key) === folderOf(to) && foldFileName(key) === foldFileName(to);
    if (!isRespelled) return move(context, room, request, author);

    // Some file systems take both spellings for one file, so it goes by way of a third.
    const between = joinPath(folderOf(key), `moving-${randomUUID().slice(0, 8)}`);
    await move(context, room, { ...request, to: between }, author);
    return move(context, room, { key: between, to }, author);
  });
}

/** The old file goes last, so that a crash leaves two copies and never none. */
async function move(
  context: MemoryContext,
  room: Room,
  request: Request,
  author: string,
): Promise<Moved> {
  const { key: from, to } = request;
  const { current, problems } = await syncFiles(context, room, [{ key: from }]);
  const old = current.get(from);
  if (!old) throw await memoryNotFound(context, room, from, problems[0]);
  checkBase(request, old.row);

  const [destination] = await openDestinations(context, room, [{ key: to }]);
  if (!destination || destination.current) {
    const detail = `There is a memory "${to}" already. Choose another key, or delete that one first.`;
    throw new HallError("conflict", detail, { code: "key_taken" });
  }

  const before = await context.db.prisma.memory.findMany({
    where: { roomId: room.id },
    select: { key: true, names: true },
  });
  const { title, aliases } = old.source.note;
  const renamed = { key: to, names: namesOf(to, title, aliases) };
  const after = before.map((note) => (note.key === from ? renamed : note));
  const change = { from, to, before: finderOf(before), after: finderOf(after) };

  const mended = await mendOthers(
    context,
    room,
    change,
    [...old.row.names, ...renamed.names],
    author,
  );
  const moved = {
    ...destination,
    author,
    movedFrom: old.row,
    remark: `moved from ${from}`,
    bytes: composeMoved(old, destination, change, author),
  };
  const [row = old.row] = await saveFiles(context, room, [moved, ...mended]);
  await explainingStorageErrors(room, removeFile(room.dir, old.row.file));
  return { ...presentMemory(room, row), mended: mended.map(({ key }) => key) };
}

/** Only frontmatter that the Hall has written is brought up to date. */
function composeMoved(
  old: Current,
  { lastVersion = 0 }: Destination,
  move: Move,
  author: string,
): Buffer {
  const { row, source } = old;
  const text = mendLinks(textOf(source.note), move.from, source.note, move);
  const parts = splitFrontmatter(text);
  if (!parts.fields.has("updated_by")) return encodeFile({ current: old }, text);

  const header = stampHeader(parts, {
    key: move.to,
    formerKey: move.from,
    version: lastVersion + row.version + 1,
    createdAt: row.createdAt,
    author,
    now: new Date(),
    isObject: row.isObject,
  });
  return encodeFile({ current: old }, header + parts.body);
}

/** A link that the move can affect has one of `names` in it, perhaps percent-encoded. */
async function mendOthers(
  context: MemoryContext,
  room: Room,
  move: Move,
  names: readonly string[],
  author: string,
): Promise<Save[]> {
  const words = names.map(
    (name) => name.match(/[a-z\d]+/g)?.toSorted((a, b) => b.length - a.length)[0] ?? "",
  );
  const linkers = await context.db.query<{ key: string; file: string }>(Prisma.sql`
    SELECT key, file FROM memories
    WHERE room_id = ${room.id}::uuid AND key <> ${move.from}
      AND (has_status OR concat(header, body) ~ '\\[\\[|\\][(:]|ref "')
      AND concat(header, body) ILIKE ANY (${words.map((word) => `%${word}%`)}::text[])
    ORDER BY key`);

  const { current } = await syncFiles(context, room, linkers);
  return [...current.values()].flatMap((linker) => {
    const { key, file } = linker.row;
    const { note } = linker.source;
    const text = mendLinks(textOf(note), key, note, move);
    if (text === textOf(note)) return [];

    const remark = `link to ${move.to} mended`;
    return {
      key,
      file,
      current: linker,
      author,
      remark,
      bytes: encodeFile({ current: linker }, text),
    };
  });
}
