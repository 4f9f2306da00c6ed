import { beforeAll, describe, expect, test } from "vitest";
import { sampleInput, textFields } from "@/lib/modules/access/testing/sample-input";
import { Visitor } from "@/lib/modules/access/testing/visitor";
import { answerQuestion, askQuestion, getQuestion } from "@/lib/modules/inbox/contract";
import { writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addTask, claimTask, releaseTask } from "@/lib/modules/plan/contract";
import {
  closeMission,
  handshake,
  listPresences,
  openMission,
  reportForecast,
} from "@/lib/modules/presence/contract";
import { createRoom, getRoom } from "@/lib/modules/rooms/contract";
import {
  abortNegotiation,
  acceptInvite,
  createInvite,
  getMe,
  getSession,
  getTable,
  joinSession,
  listSessionMessages,
  listSessions,
  replyToTick,
  spawnSession,
  startNegotiation,
} from "@/lib/modules/sessions/contract";
import { awaitWake } from "@/lib/modules/waking/contract";
import type { Operation } from "@/lib/platform/operations/define";
import { useHall } from "@/lib/testing/use-hall";
import { authorise } from "./authorise";
import { OPERATIONS } from "./handlers";
import { streamAgent, streamHall, streamRoom } from "./operations";

// A new operation is walked with the rest. If it fails here, it belongs on one of these lists, or
// its definition lacks something: see "Adding an operation" in docs/access.md.

const names = (text: string) => text.trim().split(/\s+/).toSorted();

const OPEN = names(`
  get_health get_login sign_in sign_out get_invite accept_invite receive_github_webhook
  list_alliances unlock_prompt register_node list_nodes`);

const FOR_GUESTS = names(`
  get_table get_own_seat get_me put_brief preview_brief ask_to_say offer_on_need mark_ready get_talk say_line
  pass_turn get_signed_lines commit_to_plan change_need reply_to_tick get_negotiation get_session
  list_session_messages stream_room stream_hall`);

const FOR_THE_OWNER = names(`
  get_config apply_config create_token list_tokens revoke_token delete_room probe_model
  decide_negotiation drop_seat advance_table close_table back_up_hall restore_hall
  add_alliance remove_alliance get_alliance_code rotate_alliance_code remove_node anchor_decision
  forget_clone purge_memory_history`);

/** These name no room, so another room's token may call them, and must be shown nothing of it. */
const ACROSS_ROOMS = names(`
  list_rooms get_overview list_sessions list_asks list_presences handshake report_edits
  stream_agent stream_hall take_inbox peek_inbox list_projects report_forecast name_project_room
  await_wake list_idle_agents search_hall get_digest`);

const ABOUT_NO_ROOM = names(`
  get_openapi open_mission close_mission get_stellar lookup_account dismiss_items
  get_question answer_question mark_digest_read
  report_prompt report_exit take_landing_turn end_landing_turn`);

const SOUNDS_LIKE_A_HANDLE = /handle|sender|agent_id|author|owner|actors\.id|seat$|_by$/;

/** Fields that sound like the caller's name, and are somebody else's. */
const NAMES_OF_OTHERS = names(`
  spawn_session.tasks.owner join_session.tasks.owner attach_to_options.tasks.owner
  reply_to_tick.tasks.owner
  post_message.recipient_handle list_messages.sender list_session_messages.sender
  await_news.sender list_ready_tasks.handle edit_task.owner`);

const app = useHall({ MYCELIUM_AUTH: "token", MYCELIUM_TALK_ROUNDS: "0" });

const among = (list: string[]) => OPERATIONS.filter(({ name }) => list.includes(name));
const apartFrom = (...lists: string[][]) =>
  OPERATIONS.filter(({ name }) => !lists.flat().includes(name));

const CLOSED = apartFrom(OPEN);
const FOR_MEMBERS = apartFrom(OPEN, FOR_THE_OWNER);
const IN_ONE_ROOM = apartFrom(OPEN, FOR_THE_OWNER, ACROSS_ROOMS, ABOUT_NO_ROOM);

let owner: Visitor;
let rooms = 0;

beforeAll(() => void (owner = Visitor.owner(app)));

/** A room with a session that is open to join. */
async function openPlace(room = `room-${++rooms}`, setup: object = {}) {
  await owner.call(createRoom, { name: room });
  const session = await owner.call(spawnSession, {
    room,
    topic: `About ${room}`,
    issues: { day: ["monday", "friday"] },
    ...setup,
  });
  return { room, ...session };
}

type Place = Awaited<ReturnType<typeof openPlace>>;

function inputFor(operation: Operation, place: Place, handle: string, also?: [string, string]) {
  const handles = textFields(operation).filter((path) => SOUNDS_LIKE_A_HANDLE.test(path));
  const samples = {
    ...Object.fromEntries(handles.map((path) => [path, handle])),
    room: place.room,
    name: place.room,
    episode: `urn:ioc:mycelium:episode:${place.room}:${place.short_id}`,
    ...(operation.path.includes("sessions/{id}") && { id: place.coordination_session_id }),
    root: "/project",
    commits: ["c".repeat(40)],
    ...(also && { [also[0]]: also[1] }),
  };
  const input = sampleInput(operation, samples, also?.[0]);
  if (operation.access !== "owner") {
    const problem = operation.input.safeParse(input).error?.message;
    expect(problem, `Give ${operation.name} a valid sample in inputFor`).toBeUndefined();
  }
  return "timeout_s" in operation.input.shape ? { ...input, timeout_s: 0 } : input;
}

/** Each operation's outcome by its name, so that a failure shows all that are wrong. */
async function walk(operations: Operation[], visitor: Visitor, place: Place, handle = "alice") {
  const outcomes: Record<string, string> = {};
  for (const operation of operations) {
    outcomes[operation.name] = await visitor.outcome(operation, inputFor(operation, place, handle));
  }
  return outcomes;
}

const all = (operations: Operation[], outcome: unknown) =>
  Object.fromEntries(operations.map(({ name }) => [name, outcome]));

const LET_IN = expect.not.stringMatching(/^(401|500)|wrong_|_only/);

test.each([
  ["open", OPEN],
  ["guest", FOR_GUESTS],
  ["owner", FOR_THE_OWNER],
])("the operations whose access is %s are those that are named", (access, list) => {
  const declared = OPERATIONS.filter((operation) => operation.access === access);

  expect(declared.map(({ name }) => name).toSorted()).toEqual(list);
});

test("no token, or a made-up one, gives 401 everywhere but the open routes", async () => {
  const place = await openPlace();
  const forger = new Visitor(app, `myc_${"a".repeat(43)}`);

  expect(await walk(CLOSED, new Visitor(app), place)).toEqual(all(CLOSED, "401 token_required"));
  expect(await walk(CLOSED, forger, place)).toEqual(all(CLOSED, "401 bad_token"));
  expect(forger.answered.get("www-authenticate")).toMatch(/^Bearer/);
});

test("a door that learns nothing of its caller gets a stranger's answer", async () => {
  for (const operation of CLOSED) {
    await expect(app.call(operation, {})).rejects.toMatchObject({ status: 401 });
  }
});

test("a token is let into its own room, and into nothing that is the owner's", async () => {
  const place = await openPlace();
  const alice = await owner.admit("alice", place.room);
  const owners = among(FOR_THE_OWNER);

  expect(await walk(owners, alice, place)).toEqual(all(owners, "403 owner_only"));
  expect(await walk(FOR_MEMBERS, alice, place)).toEqual(all(FOR_MEMBERS, LET_IN));
});

test("another room's token gives 403, whether or not the room exists", async () => {
  const place = await openPlace();
  const alice = await owner.admit("alice", "elsewhere");
  const nowhere = { ...place, room: "nowhere", coordination_session_id: "00000000" };
  const refused = all(IN_ONE_ROOM, "403 wrong_room");

  expect(await walk(IN_ONE_ROOM, alice, place)).toEqual(refused);
  expect(await walk(IN_ONE_ROOM, alice, nowhere)).toEqual(refused);
  for (const input of [
    { id: place.short_id },
    { id: place.session_room },
    { id: place.session_room, parent_room: "elsewhere" },
  ]) {
    expect(await alice.outcome(getSession, input)).toBe("403 wrong_room");
  }
  expect(await alice.outcome(listSessions, { parent_room: place.room })).toBe("403 wrong_room");
  expect(await alice.outcome(getTable, { room: ` ${place.session_room}` })).toBe("403 wrong_room");
  // The refusal of a bad reply would carry the seat's tick.
  const badReply = { room: place.room, handle: "alice", action: "shrug" };
  expect(await alice.outcome(replyToTick, badReply)).toBe("403 wrong_room");
});

test("an operation that does not say how it keeps to a token's rooms is refused", async () => {
  const grant = await app.hall.access.grantFor((await owner.admit("alice", "elsewhere")).token!);
  const caller = { door: "rest" as const, signal: app.hall.closing, grant };
  const call = await authorise(app.hall, { ...listPresences, scope: undefined }, {}, caller);

  expect(() => call.checkParsed?.({})).toThrow("reaches only elsewhere");
});

describe("a token cannot act as another handle", () => {
  test("in any field that names one, or in the header", async () => {
    const place = await openPlace();
    const alice = await owner.admit("alice");
    const outcomes: Record<string, string> = {};
    for (const operation of FOR_MEMBERS) {
      for (const path of textFields(operation).filter((one) => SOUNDS_LIKE_A_HANDLE.test(one))) {
        const input = inputFor(operation, place, "alice", [path, "bob"]);
        outcomes[`${operation.name}.${path}`] = await alice.outcome(operation, input);
      }
    }
    const allowed = Object.keys(outcomes).filter((key) => outcomes[key] !== "403 wrong_handle");

    expect(allowed.toSorted()).toEqual(NAMES_OF_OTHERS);
    expect(Object.keys(outcomes)).toContain("write_memories.items.created_by");
    expect(await walk(FOR_MEMBERS, alice.with({ "x-agent-id": "bob" }), place)).toEqual(
      all(FOR_MEMBERS, "403 wrong_handle"),
    );
  });

  test("by a batch, a name left out, a mission's id, a seat's key or an invite", async () => {
    const { room } = await openPlace();
    const [alice, bob] = [await owner.admit("alice", room), await owner.admit("bob", room)];
    const { id } = await bob.call(addTask, { room, text: "Write the tests" });
    await bob.call(claimTask, { room, id, handle: "bob" });
    const mission = await bob.call(openMission, { agent_id: "bob", task: "Testing" });
    const { seat_key } = await bob.call(joinSession, { room, agent_handle: "bob" });
    const { code } = await bob.call(createInvite, { room });
    const items = ["alice", "bob"].map((by) => ({ key: by, value: "Note", created_by: by }));

    expect([
      await alice.outcome(writeMemories, { room, items }),
      await alice.outcome(releaseTask, { room, id }),
      await alice.outcome(closeMission, mission),
      await alice.with({ "x-seat-key": seat_key! }).outcome(getMe, { room }),
      await alice.outcome(acceptInvite, { code, name: "carol" }),
      await new Visitor(app).outcome(acceptInvite, { code, name: "Alice" }),
    ]).toEqual([
      "403 wrong_handle",
      "409 task_claimed",
      "403 wrong_handle",
      "403 not_your_seat",
      "403 wrong_handle",
      "409 name_taken",
    ]);
    expect(await owner.call(releaseTask, { room, id })).toMatchObject({ claimed_by: null });
  });
});

describe("what happens in another room", () => {
  const SECRET = "zebra";
  const atWork = { root: "/project", intent: "Editing" };
  let home: Place;
  let reader: Visitor;
  let control: Visitor;

  /** The room's name, its agent and all that is written in it hold the secret word. */
  beforeAll(async () => {
    home = await openPlace();
    const { room } = await openPlace(SECRET, { expect: ["reader", "zebra-agent", "colleague"] });
    const [insider, colleague] = [await owner.admit("zebra-agent"), await owner.admit("colleague")];
    [reader, control] = [await owner.admit("reader", home.room), await owner.admit("reader")];

    await insider.call(handshake, { ...atWork, agent_id: "zebra-agent" });
    const clone = { root: "/project", host: "sample", base: SECRET, worktrees: [], conflicts: [] };
    await insider.call(reportForecast, { ...clone, room, observed_ms: 0 });
    const note = { key: "decisions/sample", value: `sample ${SECRET}`, created_by: "zebra-agent" };
    await insider.call(writeMemories, { room, items: [note] });
    const direct = { sender_handle: "zebra-agent", recipient_handle: "reader", content: SECRET };
    await insider.call(postMessage, { room, message_type: "direct", ...direct });
    const { id } = await insider.call(addTask, { room, text: `Feed the ${SECRET}` });
    await colleague.call(claimTask, { room, id, handle: "colleague" });
    await colleague.call(getRoom, home);
    const sleeper = await owner.admit("sleeper");
    await sleeper.call(awaitWake, { handle: "sleeper", room, waiter: "first", timeout_s: 0 });
    await app.hall.db.prisma.sleeper.updateMany({ data: { expiresAt: new Date("2100") } });
    await reader.call(handshake, { ...atWork, agent_id: "reader" });
  });

  test("is in no answer, refusal or notice", async () => {
    const tellers = async (visitor: Visitor, operations: Operation[]) => {
      const found = [];
      for (const operation of operations.filter(({ streams }) => !streams)) {
        const { text } = await visitor.try(operation, inputFor(operation, home, "reader"));
        if (text.includes(SECRET)) found.push(operation.name);
        await visitor.call(handshake, { ...atWork, agent_id: "reader" });
      }
      return found;
    };

    // The same handle with a token for every room shows that there is something to hide.
    const acrossRooms = among(ACROSS_ROOMS).filter(({ streams }) => !streams);
    const listers = acrossRooms.filter(({ name }) => !["handshake", "await_wake"].includes(name));
    expect(await tellers(control, listers)).toEqual(listers.map(({ name }) => name));
    expect(control.notices.join()).toContain(SECRET);
    await control.call(getRoom, { room: SECRET });
    await app.hall.db.prisma.inboxItem.updateMany({ data: { readAt: null } });
    await app.hall.db.prisma.inboxMark.deleteMany();

    expect(await tellers(reader, [...acrossRooms, ...FOR_MEMBERS])).toEqual([]);
    expect(reader.notices.join()).not.toContain(SECRET);
    const { presences } = await reader.call(listPresences, {});
    expect(presences.map(({ agent_id }) => agent_id)).toEqual(["colleague", "reader"]);
  });

  test("cannot be read or answered by its id, nor can a question that was put to another", async () => {
    const question = { handle: "zebra-agent", text: "May I?", to: "reader" };
    const hidden = await owner.call(askQuestion, { ...question, room: SECRET });
    const others = await owner.call(askQuestion, {
      ...question,
      room: home.room,
      handle: "colleague",
      to: "owner",
    });

    const answer = (id: string) => reader.outcome(answerQuestion, { id, text: "Yes" });

    expect(await reader.outcome(getQuestion, { id: hidden.id })).toBe("404 message_not_found");
    expect(await answer(hidden.id)).toBe("404 message_not_found");
    expect(await answer(others.id)).toBe("403 wrong_handle");
    expect(await control.call(answerQuestion, { id: hidden.id, text: "Yes" })).toMatchObject({
      answer: { by: "reader" },
    });
  });

  test("is in no stream, live or replayed", async () => {
    const follow = (visitor: Visitor) =>
      Promise.all([
        visitor.follow(streamHall, { last_event_id: 0 }),
        visitor.follow(streamAgent, { handle: "reader", last_event_id: 0 }),
      ]);
    const [limited, unlimited] = [await follow(reader), await follow(control)];
    await expect.poll(limited[0].text).toContain('"presence_changed","agent_id":"colleague"');
    const last = await openPlace(`${home.room}-b`);
    const later = await follow(await owner.admit("reader", home.room, last.room));

    for (const room of [SECRET, last.room]) {
      for (const agent_handle of ["reader", "colleague"]) {
        await owner.call(joinSession, { room, agent_handle });
      }
      await owner.call(startNegotiation, { room });
    }
    await owner.call(postMessage, { room: home.room, sender_handle: "host", content: "The end" });

    for (const { text } of [...later, ...unlimited])
      await expect.poll(text).toContain("coordination_tick");
    await expect.poll(limited[0].text).toContain("The end");
    for (const { text } of unlimited) expect(text()).toContain(SECRET);
    for (const { text } of [...limited, ...later]) expect(text()).not.toContain(SECRET);
  });
});

describe("an invite", () => {
  test("reaches one seat at one Table, and nothing else", async () => {
    const [place, other] = [await openPlace(), await openPlace()];
    const guest = await owner.invite(place.room, "guest");
    const closed = apartFrom(OPEN, FOR_GUESTS);
    const atTable = among(FOR_GUESTS).filter(({ name }) => name !== "stream_hall");
    const asSeat = atTable.filter(({ input }) => "handle" in input.shape);

    expect(await walk(closed, guest, place, "guest")).toEqual(all(closed, "403 guest_only"));
    expect(await walk(atTable, guest, other, "guest")).toEqual(all(atTable, "403 guest_only"));
    for (const operation of asSeat) {
      const input = inputFor(operation, place, "guest", ["handle", "bob"]);
      expect(await guest.outcome(operation, input), operation.name).toBe("403 wrong_handle");
    }
    expect(await walk(atTable, guest, place, "guest")).toEqual(all(atTable, LET_IN));
  });

  test("shows neither the room around the Table, nor its next session", async () => {
    const { room, session_room, short_id } = await openPlace();
    const guest = await owner.invite(room, "visitor");
    const streams = [await guest.follow(streamHall), await guest.follow(streamRoom, { room })];
    const say = (channel: string, content: string) =>
      owner.call(postMessage, { room: channel, sender_handle: "host", content });

    // An agent's tick quotes the open tasks.
    await owner.call(addTask, { room, text: "A private task" });
    await owner.call(joinSession, { room, agent_handle: "agent" });
    await owner.call(startNegotiation, { room });
    const messagesFor = async (visitor: Visitor) =>
      (await visitor.try(listSessionMessages, { id: short_id })).text;
    await expect.poll(() => messagesFor(owner)).toContain("A private task");
    const badReply = await guest.try(replyToTick, { room, action: "shrug" });
    await say(room, "A private word");
    await owner.call(abortNegotiation, { room });
    const next = await owner.call(spawnSession, { room, topic: "A private topic" });
    await say(session_room, "Goodbye");

    for (const { text } of streams) {
      await expect.poll(text).toContain("Goodbye");
      expect(text()).not.toContain("A private");
    }
    expect((await messagesFor(guest)) + badReply.text).not.toContain("A private");
    expect(await guest.call(getTable, { room })).toMatchObject({ session: session_room });
    expect(await guest.outcome(getTable, { room: next.session_room })).toBe("403 guest_only");
  });

  test("seats a member of another room, whose token still reaches no further", async () => {
    const { room } = await openPlace();
    const member = await owner.admit("traveller", "elsewhere");
    const { code } = await owner.call(createInvite, { room });
    await member.call(acceptInvite, { code, name: "traveller" });

    expect(await member.call(getMe, { room })).toMatchObject({ handle: "traveller" });
    expect(await member.outcome(getRoom, { room })).toBe("403 wrong_room");
  });
});
