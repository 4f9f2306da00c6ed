import type { ReactNode } from "react";
import { useSize } from "@/components/hooks/use-size";
import { standingOf } from "@/components/session/describe-session";
import type { Sitting } from "@/components/table/sitting";
import { Beams } from "./beams";
import { Bubble } from "./bubble";
import { describeSeat } from "./describe-seat";
import { Goal } from "./goal";
import { layOut } from "./lay-out";
import { newestRemarks } from "./remarks";
import { Seat } from "./seat";
import { Surface } from "./surface";

/** The Table as it is drawn. Everything on it is placed from the table's middle. */
export function Board({ sitting, ownSeat }: { sitting: Sitting; ownSeat?: string }): ReactNode {
  const { session, table } = sitting;
  const [boardRef, { width }] = useSize();
  const [goalRef, { height: goalHeight }] = useSize();

  const expected = table.stage === "join" ? table.waiting_for : [];
  const handles = [...new Set([...table.seats.map(({ handle }) => handle), ...expected])];
  const remarks = newestRemarks(sitting);
  const newest = remarks.at(-1);
  const hasBubbles = remarks.length > 0 || table.stage === "talk";
  const { surface, goal, places, lane, above, below } = layOut({
    width,
    seats: handles.length,
    goalHeight,
    hasBubbles,
  });
  const seated = places.map((place, index) => ({ ...place, handle: handles[index] ?? "" }));
  const seats = new Map(seated.map(({ handle, seat }) => [handle, seat]));
  const tone = table.stage === "done" ? standingOf(session).tone : "plain";

  return (
    <>
      <div ref={boardRef} className="relative" style={{ height: above + below }}>
        <div className="absolute left-1/2" style={{ top: above }}>
          <Surface box={surface} name={session.short_id} tone={tone} />
          <Beams remarks={remarks} seats={seats} goal={goal} lane={lane} />
          <div
            ref={goalRef}
            data-goal
            className="card @container absolute -translate-1/2 rounded-3xl"
            style={{ width: goal.width }}
          >
            <Goal sitting={sitting} />
          </div>
          <ul aria-label="Around the table">
            {seated.map(({ handle, ...place }) => {
              const remark = remarks.find(({ from }) => from === handle);
              const status = describeSeat(sitting, handle);
              return (
                <li key={handle}>
                  <Seat handle={handle} status={status} place={place} isOwn={handle === ownSeat} />
                  {remark && place.bubble && (
                    <Bubble
                      key={remark.id}
                      remark={remark}
                      isNewest={remark === newest}
                      at={{ side: place.side, box: place.bubble }}
                    />
                  )}
                </li>
              );
            })}
          </ul>
        </div>
      </div>
      {newest && !places[0]?.bubble && (
        <div className="mt-4">
          <Bubble key={newest.id} remark={newest} isNewest />
        </div>
      )}
    </>
  );
}
