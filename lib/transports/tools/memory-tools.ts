import * as z from "zod";
import {
  getMemory,
  keyField,
  listMemories,
  prefixField,
  tagsField,
  writeMemories,
} from "@/lib/modules/memory/contract";
import { searchMemories } from "@/lib/modules/search/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import { nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool, type ToolContext } from "./tool";

const PAGE_CHARACTERS = 12_000;
const RESULTS = 6;

export const memorySearch = defineTool({
  name: "memory_search",
  description:
    "Search the team's shared notes by meaning and keyword. Do so before you decide or retry something.",
  input: z.object({
    ...whoAndWhere,
    query: searchMemories.input.shape.query.describe(""),
    prefix: prefixField.optional().describe("Such as decisions/"),
  }),
  effect: "reads",
  async run(context, { query, prefix }) {
    const room = await context.room();
    const found = await context.call(searchMemories, { room, query, prefix, limit: RESULTS });
    return {
      results: found.results.map(({ memory, snippet }) => ({ key: memory.key, snippet })),
      mode: found.mode,
      notice: found.notice,
    };
  },
});

export const memoryRead = defineTool({
  name: "memory_read",
  description: "Read a shared note by key. Without a key, list the newest notes under prefix.",
  input: z.object({
    ...whoAndWhere,
    key: keyField.optional().describe(""),
    prefix: prefixField.optional().describe(""),
    offset: offsetField,
  }),
  effect: "reads",
  async run(context, { key, prefix, offset = 0 }) {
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
        notes: page.map((note) => ({ key: note.key, title: note.title, by: note.updated_by })),
        ...nextOffset(offset, page.length, offset + found.length),
      };
    }

    const memory = await context.call(getMemory, { room, key });
    const characters = [...memory.content_text];
    const page = characters.slice(offset, offset + PAGE_CHARACTERS);
    return {
      key: memory.key,
      text: page.join(""),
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
  }),
  effect: "overwrites",
  async run(context, { key, text, tags, hash }) {
    const room = await context.room();
    const base = hash === undefined ? await unreadBase(context, room, key) : { base_hash: hash };
    const [memory] = await context.call(writeMemories, {
      room,
      items: [{ key, value: text, tags, created_by: context.handle(), ...base }],
    });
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
  if (!existing || existing.updated_by === context.handle())
    return { base_version: existing?.version ?? 0 };
  throw new HallError(
    "conflict",
    `"${key}" holds what ${existing.updated_by} wrote. Read it with memory_read, merge, and pass its hash; or pick another key.`,
  );
}
