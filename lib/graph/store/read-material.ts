import type { Queries } from "@/lib/db/database";
import type { Citation } from "../graph";
import type { Material } from "../rules/read-facts";
import { refsOf, RULES_VERSION } from "./queue";

/** The sources that still exist, each with the hash under which its facts are to be stored. */
export async function readMaterial(
  db: Queries,
  roomId: string,
  sources: readonly Citation[],
): Promise<(Material & { hash: string })[]> {
  const memories = await db.memory.findMany({
    where: { roomId, key: { in: refsOf(sources, "memory") } },
    select: { key: true, hash: true, title: true, tags: true, body: true },
  });
  const messages = await db.message.findMany({
    where: { roomId, id: { in: refsOf(sources, "message") } },
    select: { id: true, content: true, sender: true, recipient: true, metadata: true },
  });
  return [
    ...memories.map(({ key, body, hash, ...rest }) => ({
      ...rest,
      type: "memory" as const,
      ref: key,
      text: body,
      hash: RULES_VERSION + hash,
    })),
    ...messages.map(({ id, content, ...rest }) => ({
      ...rest,
      type: "message" as const,
      ref: id,
      text: content,
      hash: RULES_VERSION,
    })),
  ];
}
