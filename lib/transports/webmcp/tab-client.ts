import { createClient } from "@/lib/transports/client/client";
import type { SeatNotes, SeatStore, ToolClient } from "@/lib/transports/tools/tool";

/** What the page is about, and the one name that its login may act as, if it has one. */
export type Place = Pick<ToolClient, "room" | "session" | "handle">;

const HANDLE_KEY = "mycelium:agent";

const seatKeyOf = (session: string, handle: string): string => `mycelium:seat:${session}:${handle}`;

const seats: SeatStore = {
  async read(session, handle) {
    return JSON.parse(sessionStorage.getItem(seatKeyOf(session, handle)) ?? "{}") as SeatNotes;
  },
  async update(session, handle, notes) {
    const merged = { ...(await seats.read(session, handle)), ...notes };
    sessionStorage.setItem(seatKeyOf(session, handle), JSON.stringify(merged));
  },
};

const ownWrites = new Set<string>();

/** The door for the agent that drives this tab. Its name and seats last across a reload. */
export function openTabClient(
  place: Place,
  onNotice: (notice: string) => void,
  signal?: AbortSignal,
): ToolClient {
  const client = createClient({ baseUrl: "", identity: { door: "webmcp" }, onNotice });
  return {
    ...place,
    handle: place.handle ?? tabHandle(),
    seats,
    ownWrites: place.handle === undefined ? undefined : ownWrites,
    call: (operation, input, identity) => client.call(operation, input, { identity, signal }),
  };
}

function tabHandle(): string {
  const [random = 0] = crypto.getRandomValues(new Uint16Array(1));
  const handle =
    sessionStorage.getItem(HANDLE_KEY) ?? `browser-${random.toString(16).padStart(4, "0")}`;
  sessionStorage.setItem(HANDLE_KEY, handle);
  return handle;
}
