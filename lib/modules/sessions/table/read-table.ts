import { HallError } from "@/lib/platform/errors/hall-error";
import type { ParsedInputOf } from "@/lib/platform/operations/define";
import { requireDistinct } from "../agenda/agenda";
import type { spawnSession } from "../operations";
import { createTable, type Table } from "./state";

/** The Table that a spawn asks for, if it has needs. */
export function readTable(input: ParsedInputOf<typeof spawnSession>): Table | undefined {
  const [needs, slots] = [input.needs ?? [], input.slots ?? []];
  if (needs.length === 0) {
    if (slots.length === 0) return undefined;
    throw new HallError(
      "invalid",
      "slots: go with needs. On plain issues, make the time an issue.",
    );
  }
  if (Object.keys(input.issues ?? {}).length > 0) {
    throw new HallError("invalid", "A session has needs or issues, not both. Open one for each.");
  }
  requireDistinct(
    needs.map(({ title }) => title),
    "need",
  );
  requireDistinct(slots, "slot");
  return createTable(
    needs.map(({ title, detail, minutes, time }) => ({
      title,
      time: time ?? undefined,
      detail: detail || undefined,
      minutes: minutes ?? undefined,
    })),
    slots,
  );
}
