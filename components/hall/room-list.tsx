import { Play } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { PlayDemoContext } from "@/components/shell/demo-player";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/loaded";
import { Section } from "@/components/ui/section";
import type { RoomCard as Card } from "@/lib/modules/overview/contract";
import { isDemoRoom } from "@/lib/transports/demo/demo-room";
import { NewRoomButton } from "./new-room";
import { RoomCard } from "./room-card";

const PAGE_SIZE = 24;
const WORTH_FILTERING = 6;

export function RoomList({ rooms }: { rooms: readonly Card[] }): ReactNode {
  const playDemo = use(PlayDemoContext);
  const isOwner = useIsOwner();
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const sought = filter.trim().toLowerCase();

  // Ordering by activity would move a card from under the pointer with every message.
  const matching = rooms
    .filter(({ name, title }) => `${name} ${title ?? ""}`.toLowerCase().includes(sought))
    .sort((a, b) => Number(b.session?.active ?? false) - Number(a.session?.active ?? false));

  const tools = (
    <div className="flex items-center gap-2">
      {(rooms.length > WORTH_FILTERING || filter) && (
        <input
          type="search"
          aria-label="Find a room"
          placeholder="Find a room"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          className="field w-40 rounded-full py-1"
        />
      )}
      {isOwner && rooms.every(isDemoRoom) && (
        <Button tone="quiet" size="small" onClick={playDemo}>
          <Play /> Play the demo
        </Button>
      )}
      <NewRoomButton size="small" />
    </div>
  );

  return (
    <Section title="Rooms" count={rooms.length} aside={tools}>
      {matching.length === 0 && <Empty>No room has that in its name or title.</Empty>}
      <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] gap-4">
        {matching.slice(0, limit).map((room) => (
          <RoomCard key={room.id} room={room} />
        ))}
      </ul>
      {matching.length > limit && (
        <Button tone="quiet" className="mt-3" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more rooms
        </Button>
      )}
    </Section>
  );
}
