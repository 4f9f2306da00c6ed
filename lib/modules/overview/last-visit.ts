import { type Reader, readMarks, setMark } from "@/lib/modules/inbox";
import { inboxChanged } from "@/lib/modules/inbox/contract";
import type { OverviewContext } from "./handlers";

/** A shorter gap between two looks is one visit, through which the digest stays as it is. */
const AWAY_MS = 30 * 60_000;

const LAST_LOOK = "digest seen";
const DEPARTURE = "digest since";

/** When the reader last left, or undefined if they have not been away yet. */
export async function findDeparture(
  context: OverviewContext,
  reader: Reader,
): Promise<Date | undefined> {
  const marks = await readMarks(context, reader);
  const lastLook = marks.get(LAST_LOOK);

  return lastLook && Date.now() - lastLook.getTime() > AWAY_MS ? lastLook : marks.get(DEPARTURE);
}

export async function noteLook(
  context: OverviewContext,
  reader: Reader,
  { until, clear }: { until?: string; clear?: boolean },
): Promise<void> {
  const seen = new Date(Math.max(0, Math.min(until ? Date.parse(until) : Infinity, Date.now())));
  const departure = clear ? seen : await findDeparture(context, reader);

  await context.bus.transact(async (tx) => {
    await setMark(tx.db, reader, LAST_LOOK, seen);
    if (departure) await setMark(tx.db, reader, DEPARTURE, departure);
    if (clear) tx.publish(inboxChanged.entry({}));
  });
}
