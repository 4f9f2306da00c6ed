import { beyondTheTable, requireAccess } from "@/lib/modules/access";
import { roomNameOf, toDisplayName } from "@/lib/modules/rooms/contract";
import { findSession } from "@/lib/modules/sessions";
import { HallError } from "@/lib/platform/errors/hall-error";
import type { Caller } from "@/lib/platform/operations/caller";
import type { Operation } from "@/lib/platform/operations/define";
import {
  type Grant,
  type GuestSeat,
  namesInReach,
  reachesRoom,
  STRANGER,
  wrongHandle,
} from "@/lib/platform/operations/grant";
import type { Hall } from "./hall";
import { holdsOwnHandle, ownHandlesIn } from "./own-handles";

type Input = Record<string, unknown>;

/** A call as it may go ahead. */
export interface Authorised {
  readonly caller: Caller;
  readonly rawInput: unknown;
  /** Makes the checks that need valid input. */
  readonly checkParsed?: (input: Input) => void;
}

/**
 * Holds a call to its caller's grant, by what the operation declares. It comes before validation,
 * because the refusal of invalid input may itself tell of a room.
 */
export async function authorise(
  hall: Hall,
  operation: Operation,
  rawInput: unknown,
  caller: Caller,
): Promise<Authorised> {
  const grant = caller.grant ?? STRANGER;
  requireAccess(operation.access, grant);
  if (grant.role === "owner") return { caller, rawInput };
  await hall.access.limits.count(grant);

  const input: Input = { ...(rawInput as Input) };
  const seat = findAddressedSeat(operation, input, grant);
  if (seat) return asGuest(operation, input, caller, seat);
  if (grant.role === "member") return asMember(hall, operation, input, { ...caller, grant });
  if (operation.access !== "open" && operation.scope !== "filtered") throw beyondTheTable();
  return { caller: { ...unnamed(caller), grant }, rawInput };
}

async function asMember(
  hall: Hall,
  operation: Operation,
  input: Input,
  caller: Caller & { grant: Grant },
): Promise<Authorised> {
  const { grant } = caller;
  const check = (named: Input): void => {
    if (operation.access !== "open") checkNamedRooms(operation, named, grant);
    checkHandles([caller.handle, ...ownHandlesIn(operation.input, named)], grant.handle);
  };
  check(input);
  if (operation.scope === "session" && grant.rooms) await pinSession(hall, input, grant);

  return {
    caller: { ...caller, handle: grant.handle },
    rawInput: withHandle(operation, input, grant.handle),
    checkParsed(parsed) {
      check(parsed);
      checkHandles([operation.actor?.(parsed)], grant.handle);
      if (operation.access !== "open") checkScope(operation, parsed, grant);
    },
  };
}

/** The call is tied to the session of the seat, even if it named only the room. */
function asGuest(operation: Operation, input: Input, caller: Caller, seat: GuestSeat): Authorised {
  checkHandles(ownHandlesIn(operation.input, input), seat.handle);
  const place = operation.scope === "session" ? { id: seat.sessionId } : { room: channelOf(seat) };
  const grant: Grant = { ...caller.grant, role: "guest", rooms: [] };
  return {
    caller: { ...unnamed(caller), grant },
    rawInput: withHandle(operation, { ...input, ...place }, seat.handle),
    checkParsed: (parsed) => checkHandles([operation.actor?.(parsed)], seat.handle),
  };
}

/** A member may hold a seat by invite too. Its token counts wherever that is enough. */
function findAddressedSeat(
  operation: Operation,
  input: Input,
  grant: Grant,
): GuestSeat | undefined {
  if (operation.access !== "guest" || operation.scope === "filtered") return undefined;
  const named = text(operation.scope === "session" ? input.id : input.room);
  const seat = grant.seats?.find((one) => {
    const names = operation.scope === "session" ? [one.sessionId, one.shortId] : [one.room];
    return [...names, channelOf(one)].some((name) => name.normalize() === named?.normalize());
  });
  if (!seat || !reachesRoom(grant, seat.room)) return seat;

  const isForSeat = holdsOwnHandle(operation.input.shape.handle) && input.handle !== grant.handle;
  return isForSeat && seat.handle !== grant.handle ? seat : undefined;
}

function checkNamedRooms({ input: { shape } }: Operation, input: Input, grant: Grant): void {
  for (const field of ["room", "parent_room"].filter((name) => name in shape)) {
    const channel = text(input[field]);
    if (channel && !reachesRoom(grant, roomNameOf(channel))) throw outOfReach(grant);
  }
}

/** An operation that names no room, and does not say how it keeps to some, is refused. */
function checkScope({ scope, roomOf }: Operation, input: Input, grant: Grant): void {
  if (scope !== undefined) return;
  const channel = roomOf ? roomOf(input) : text(input.room);
  if (!reachesRoom(grant, channel ? roomNameOf(channel) : null)) throw outOfReach(grant);
}

/** A session elsewhere and one that does not exist get the same answer. */
async function pinSession(hall: Hall, input: Input, grant: Grant): Promise<void> {
  const reference = text(input.id) ?? "";
  const room = reference.includes(":") ? roomNameOf(reference) : text(input.parent_room);
  if (room && !reachesRoom(grant, room)) throw outOfReach(grant);

  const isStorable = reference.isWellFormed() && !reference.includes("\0");
  const found = isStorable && (await findSession(hall, reference, room || namesInReach(grant)));
  if (found && reachesRoom(grant, found.channel.room.name)) input.id = found.id;
  else if (found || !room) throw outOfReach(grant);
}

function checkHandles(named: readonly (string | undefined)[], own: string | undefined): void {
  const other = named.find((handle) => handle !== undefined && handle !== own);
  if (other !== undefined) throw wrongHandle(own, other.slice(0, 100).toWellFormed());
}

/** Leaving the handle out would mean "as the owner" to some operations. */
function withHandle(operation: Operation, input: Input, handle: string | undefined): Input {
  const isLeftOut = input.handle == null && holdsOwnHandle(operation.input.shape.handle);
  return isLeftOut ? { ...input, handle } : input;
}

/** Without a token, what a caller says of itself counts for nothing. */
function unnamed(caller: Caller): Caller {
  return { ...caller, handle: undefined, workplace: undefined, host: undefined };
}

function outOfReach({ rooms = [] }: Grant): HallError {
  return new HallError(
    "forbidden",
    `This token reaches only ${rooms.join(", ")}. Ask the owner for one that reaches more.`,
    { code: "wrong_room", rooms },
  );
}

function channelOf({ room, shortId }: GuestSeat): string {
  return toDisplayName(room, shortId);
}

function text(value: unknown): string | undefined {
  return typeof value === "string" ? value.trim() : undefined;
}
