import type * as z from "zod";
import { MEDIATOR_HANDLE } from "@/lib/modules/access/contract";
import { BY_HAND, type memoryOverwritten } from "@/lib/modules/memory/contract";
import { OWNER } from "@/lib/modules/messages/contract";
import { quote } from "@/lib/platform/text/format";
import type { Effect } from "./delivery";

/** What was written by hand or by the mediator is the person's to look after. */
export function overwriteEffects(event: z.output<typeof memoryOverwritten.schema>): Effect[] {
  const { room_name: room, key, version, author, by } = event;
  const isOwn = author !== BY_HAND && author !== MEDIATOR_HANDLE;
  return [
    {
      to: isOwn ? author : OWNER,
      kind: "note_replaced",
      needs: false,
      from: by,
      subject: `note:${key}`,
      text: `${by} replaced ${isOwn ? "your" : "the"} note ${key} in ${room} without reading it. Version ${version} is kept, and can be restored.`,
      command: `memory diff ${quote(key)} ${version}`,
      tool: `memory_read with that key and version ${version}`,
    },
  ];
}
