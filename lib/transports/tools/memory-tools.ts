import * as z from "zod";
import {
  describeSuccessor,
  getMemory,
  keyField,
  listMemories,
  prefixField,
  tagsField,
  writeMemories,
} from "@/lib/modules/memory/contract";
import {
  type Found,
  foundNote,
  searchHall,
  searchKindSchema,
  searchMemories,
} from "@/lib/modules/search/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import { excerpt } from "@/lib/platform/text/format";
import { nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool, type ToolContext } from "./tool";

const PAGE_CHARACTERS = 12_000;
const RESULTS = 6;
const WEAK_SNIPPET_LENGTH = 60;

export const memorySearch = defineTool({
  name: "memory_search",
  description:
    "Search the team's shared notes by meaning and keyword. Do so before you decide or retry something.",
  input: z.object({
    ...whoAndWhere,
    query: searchMemories.input.shape.query.describe(""),
    prefix: prefixField.optional().describe("Such as decisions/"),
    in: z.array(searchKindSchema).optional(),
    all_rooms: z.boolean().optional(),
  }),
  effect: "reads",
  async run(context, { query, prefix, in: kinds, all_rooms }) {
    const rooms = all_rooms ? undefined : [await context.room()];
    const request = { query, prefix, limit: RESULTS };
    const found =
      rooms?.[0] && !kinds
        ? await context.call(searchMemories, { ...request, room: rooms[0] })
        : await context.call(searchHall, { ...request, rooms, in: kinds });

    const results = found.results.map((one) => ("memory" in one ? foundNote(one) : one));
    return {
      results: results.map((one) => ({
        ...describeFound(one),
        room: all_rooms ? one.room_name : undefined,
        snippet: found.weak ? excerpt(one.snippet, WEAK_SNIPPET_LENGTH) : one.snippet,
      })),
      mode: found.mode,
      notice: found.weak ? "Nothing matches well; these are only the closest." : found.notice,
    };
  },
});

function describeFound(found: Found): object {
  const { kind, id, by, at, state } = found;
  if (kind === "note") return { key: id, status: describeSuccessor(found) };
  return kind === "task" ? { task: id, state, by } : { message_from: by, at };
}

export const memoryRead = defineTool({
  name: "memory_read",
  description: "Read a shared note by key. Without a key, list the newest notes under prefix.",
  input: z.object({
    ...whoAndWhere,
    key: keyField.optional().describe(""),
    prefix: prefixField.optional().describe(""),
    version: z.int().optional(),
    offset: offsetField,
  }),
  effect: "reads",
  async run(context, { key, prefix, version, offset = 0 }) {
    const room = await context.room();
    if (key === undefined) {
      const found = await context.call(listMemories, {
        room,
        prefix,
        offset,
        limit: PAGE_SIZE + 1,
      });
      const page = found.slice(0, PAGE_SIZE);
      return {
        notes: page.map((note) => ({
          key: note.key,
          title: note.title,
          by: note.updated_by,
          status: describeSuccessor(note),
        })),
        ...nextOffset(offset, page.length, offset + found.length),
      };
    }

    const memory = await context.call(getMemory, { room, key, version });
    const characters = [...memory.content_text];
    const page = characters.slice(offset, offset + PAGE_CHARACTERS);
    return {
      key: memory.key,
      status: describeSuccessor(memory),
      warning: memory.warning,
      text: page.join(""),
      version: memory.version,
      tags: memory.tags,
      by: memory.updated_by,
      updated_at: memory.updated_at,
      hash: memory.content_hash,
      ...nextOffset(offset, page.length, characters.length),
    };
  },
});

export const memoryWrite = defineTool({
  name: "memory_write",
  description:
    "Save a markdown note for the team, under a key such as decisions/db, failed/sqlite, context/auth or status/<you>. To replace another's note, read it and pass its hash.",
  input: z.object({
    ...whoAndWhere,
    key: keyField.describe(""),
    text: z.string(),
    tags: tagsField.optional(),
    hash: z.string().optional(),
    supersedes: keyField.optional().describe("Key of the note it replaces"),
  }),
  effect: "overwrites",
  async run(context, { key, text, tags, hash, supersedes }) {
    const room = await context.room();
    const base = hash === undefined ? await unreadBase(context, room, key) : { base_hash: hash };
    const [memory] = await context.call(writeMemories, {
      room,
      items: [
        {
          key,
          value: text,
          tags,
          supersedes: supersedes === undefined ? undefined : [supersedes],
          created_by: context.handle(),
          ...base,
        },
      ],
    });
    if (memory) context.client.ownWrites?.add(memory.content_hash);
    return {
      key: memory?.key,
      version: memory?.version,
      hash: memory?.content_hash,
      warning: memory?.warning,
    };
  },
});

/** An agent may replace its own words unread, and nobody else's. */
async function unreadBase(
  context: ToolContext,
  room: string,
  key: string,
): Promise<{ base_version: number }> {
  const existing = await context.call(getMemory, { room, key }).catch((error) => {
    if (error?.status !== 404) throw error;
  });
  if (!existing) return { base_version: 0 };

  const isOwn =
    context.client.ownWrites?.has(existing.content_hash) ??
    existing.updated_by === context.handle();
  if (isOwn) return { base_version: existing.version };
  throw new HallError(
    "conflict",
    `"${key}" holds what ${existing.updated_by} wrote. Read it with memory_read, merge, and pass its hash; or pick another key.`,
  );
}
