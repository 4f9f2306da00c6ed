import type { Room } from "@/lib/modules/rooms";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { OutputOf, ParsedInputOf } from "@/lib/platform/operations/define";
import { readHeader } from "../format/frontmatter";
import { textOf } from "../format/note";
import { keyOfFile } from "../key";
import { historyPurged } from "../memory";
import { memoryNotFound } from "../read-memories";
import type { MemoryContext } from "../service";
import { presentMemory, type Shown } from "../store/memory-rows";
import {
  composeFile,
  type Destination,
  encodeFile,
  openDestinations,
  saveFiles,
} from "../store/save-files";
import { syncFiles, withMemoryFiles } from "../store/sync-files";
import { checkBase } from "../write-memories";
import type { purgeHistory, restoreMemory } from "./operations";
import { findLatest, requireVersion } from "./read-history";

/** A restore is a new version, so it can be undone like any other. */
export function restoreVersion(
  context: MemoryContext,
  room: Room,
  request: ParsedInputOf<typeof restoreMemory>,
  author: string,
): Promise<OutputOf<typeof restoreMemory>> {
  const { key, version } = request;
  return withMemoryFiles(context, room, async () => {
    const [destination] = await openDestinations(context, room, [{ key }]);
    const current = destination?.current?.row;
    checkBase(request, current);

    const old = await (version
      ? requireVersion(context, room, key, version)
      : findLatest(context, room, key, current?.version));
    if (!destination || !(old ?? current)) throw await memoryNotFound(context, room, key);
    if (!old) {
      const detail = `"${key}" has no earlier version to restore.`;
      throw new HallError("not_found", detail, { code: "version_not_found" });
    }

    const remark = `restored version ${old.version}`;
    const save = { ...destination, author, remark, bytes: composeAgain(destination, old, author) };
    const [row = old] =
      old.version === current?.version ? [] : await saveFiles(context, room, [save]);
    return { ...presentMemory(room, row), restored_version: old.version };
  });
}

/** A file that had no frontmatter comes back with none. Of one from before history, the tags are known. */
function composeAgain(destination: Destination, old: Shown, author: string): Buffer {
  if (old.header === "") return encodeFile(destination, textOf(old));

  const { body, isObject, createdBy, tags } = old;
  const rest = old.header === null ? { tags } : { header: readHeader(old.header) };
  const formerKey = keyOfFile(old.file);
  return composeFile(
    destination,
    { body, isObject, author, createdBy, formerKey, ...rest },
    new Date(),
  );
}

/** The key's tombstone stays, so that no version number is ever given twice. */
export async function eraseHistory(
  context: MemoryContext,
  room: Room,
  { key, version }: ParsedInputOf<typeof purgeHistory>,
): Promise<OutputOf<typeof purgeHistory>> {
  return withMemoryFiles(context, room, async () => {
    const current = (await syncFiles(context, room, [{ key }])).current.get(key)?.row;
    await requireVersion(context, room, key, version);
    if (version !== undefined && version === current?.version) {
      const detail = `Version ${version} is what "${key}" holds now. Rewrite or delete the note, then purge it.`;
      throw new HallError("conflict", detail);
    }

    const where = { roomId: room.id, key };
    return context.bus.transact(async (tx) => {
      const { count } = await tx.db.memoryVersion.deleteMany({ where: { ...where, version } });
      await tx.db.sharedVersion.updateMany({ where, data: { text: "" } });
      tx.publish(historyPurged.entry({ room_name: room.name, key }));
      return { erased: count, current_version: current?.version ?? null };
    });
  });
}
