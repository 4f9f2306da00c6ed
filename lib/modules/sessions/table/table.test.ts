import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { sweep } from "@/lib/host/sweeper";
import { getBriefing, listAsks } from "@/lib/modules/inbox/contract";
import { gistOf } from "@/lib/modules/inbox/gather-sections";
import { listMessages, postMessage } from "@/lib/modules/messages/contract";
import { getOverview } from "@/lib/modules/overview/contract";
import { addTask, getPlan, toggleTask } from "@/lib/modules/plan/contract";
import { useHall } from "@/lib/testing/use-hall";
import {
  abortNegotiation,
  awaitNegotiation,
  decideNegotiation,
  dropSeat,
  getSession,
  replyToTick,
} from "../operations";
import { decisionKey } from "../records/keys";
import * as table from "./operations";
import type { TableView } from "./schemas/table";
import { sign } from "./signing/jws";
import { verifyEpisode } from "./signing/verify-episode";
import { FOOD, INVITES, NEEDS, Party, PLACE } from "./testing/party";

const app = useHall({ MYCELIUM_TALK_PAUSE_S: "0" });

const ISSUES = { day: ["monday", "friday"] };
const now = { timeout_s: 0 };
const refusal = (status: number, code: string) => ({ status, fields: { code } });

async function agreedParty() {
  const party = await Party.open(app);
  await party.seat("cook", { like: [FOOD], max_minutes: 180 });
  await party.seat("host", { like: [PLACE] });
  await party.seat("guest", { like: [INVITES], avoid: [FOOD] });
  await party.play();
  await party.commitAll();
  return party;
}

test("a Table of REST agents skips the talk in the same step, and a tick lists its plans", async () => {
  const party = await Party.open(app, { needs: NEEDS, expect: ["cook", "host"] });
  await party.as("host", addTask, { text: "Book the hall" });
  await party.join("cook");
  await party.join("host");
  expect(await party.as("cook", awaitNegotiation)).toMatchObject({ to_offer: { needs: NEEDS } });

  await party.as("cook", table.offerOnNeed, { need: "buy_the_food", minutes: 30, effort: "low" });
  await party.as("cook", table.offerOnNeed, { need: PLACE, minutes: 30, effort: "low" });
  await party.as("host", table.offerOnNeed, { need: PLACE, minutes: 40, effort: "high" });
  await party.as("cook", table.markReady);
  expect((await party.as("host", table.markReady)).stage).toBe("commit");
  expect(await party.as("host", awaitNegotiation)).toMatchObject({
    type: "tick",
    plan_open_tasks: ["Book the hall"],
    plans: [{ id: "A", uncovered: [INVITES] }, { id: "B" }],
  });

  await party.as("cook", replyToTick, { action: "accept", plan: "A" });
  await party.as("host", replyToTick, { action: "accept", plan: "B" });
  expect((await party.as("cook", awaitNegotiation, now)).type).toBe("waiting");
  expect((await party.as("host", awaitNegotiation, now)).type).toBe("tick");
  await party.as("host", replyToTick, { action: "accept" });

  expect(await party.as("cook", awaitNegotiation)).toMatchObject({
    reason: "agreed",
    round: 1,
    assignments: { [FOOD]: "cook", [PLACE]: "cook" },
  });

  await party.as("cook", table.changeNeed, { need: PLACE });
  const change = { summary: `cook gave up “${PLACE}”.` };
  expect((await party.as("host", listAsks)).asks).toMatchObject([{ change: change.summary }]);
  expect(await party.as("host", awaitNegotiation, now)).toMatchObject({ to_offer: { change } });
  await party.as("host", table.markReady);
  expect(await party.as("cook", awaitNegotiation, now)).toMatchObject({ type: "tick", change });
});

test("a part of one title names a need, and a hosted agent's guess follows a stated figure", async () => {
  const party = await Party.open(app);
  await party.join("cook");
  await party.seat("host", { like: [FOOD] });
  const offer = (need: string, minutes: number) =>
    party.as("cook", table.offerOnNeed, { need, minutes });
  await offer("food", 9);
  await party.as("cook", table.markReady, { stage: "brief" });
  await party.play("offers");

  expect((await offer("food", 4)).offers).toMatchObject([
    { seat: "host", need: FOOD, minutes: 4, guessed: true },
    { seat: "cook", need: FOOD, minutes: 4 },
  ]);
  await expect(offer("e", 4)).rejects.toThrow("fits several needs");
});

test("a seat changes only its own offers, and bad ones name what would do", async () => {
  const party = await Party.open(app);
  await party.join("cook");
  await party.join("host");
  const offer = (input: object) =>
    party.as("cook", table.offerOnNeed, { need: FOOD, minutes: 5, ...input });

  await expect(offer({ handle: "host" })).rejects.toMatchObject(refusal(403, "not_your_seat"));
  await expect(offer({ need: "constructor" })).rejects.toMatchObject({
    fields: { valid_keys: [FOOD, PLACE, INVITES] },
  });
  await offer({});
  expect((await offer({ withdraw: true })).offers).toEqual([]);
});

test("talk waits for an MCP seat until it speaks or passes, and later ticks carry new lines", async () => {
  const party = await Party.open(app, { issues: ISSUES, expect: ["planner", "reviewer"] });
  await party.join("planner", "mcp");
  await party.join("reviewer", "cli");

  expect(await party.as("planner", awaitNegotiation)).toMatchObject({
    type: "talk",
    waiting_for: ["planner"],
  });
  expect((await party.as("reviewer", awaitNegotiation, now)).type).toBe("waiting");
  expect((await party.call(listAsks, { handle: "planner" })).asks).toMatchObject([
    { kind: "talk" },
  ]);
  await party.as("planner", table.sayLine, {
    text: "Is Friday safe?",
    intent: "ask",
    to: "reviewer",
  });
  expect(await party.talk()).toMatchObject({ open: true, round: 2 });
  await party.as("planner", table.passTurn);

  expect(await party.as("reviewer", awaitNegotiation)).toMatchObject({
    type: "tick",
    talk: [{ from: "planner", to: "reviewer", seq: 1, round: 1 }],
  });
  for (const handle of ["planner", "reviewer"])
    await party.as(handle, replyToTick, { action: "reject" });
  expect(await party.as("reviewer", awaitNegotiation)).toMatchObject({ round: 2, talk: undefined });
});

test("a sentence from the Say box waits for the next round, and after the plans it is chat", async () => {
  const party = await Party.open(app);
  await party.seat("cook", { max_minutes: 180 });
  await party.seat("host");

  const kept = await party.as("cook", table.askToSay, { text: "tell them I have three hours" });
  expect(kept).toMatchObject({ status: "waiting", waiting_to_say: "I have three hours" });
  await party.play();

  expect((await party.talk()).thread[0]).toMatchObject({
    from: "cook",
    text: "I have three hours",
  });
  const sent = await party.as("cook", table.askToSay, { text: "See you there" });
  expect(sent).toMatchObject({ status: "sent", waiting_to_say: null });
  const { messages } = await party.call(listMessages, { sender: "cook" });
  expect(messages.map((message) => message.content)).toEqual(["See you there"]);
});

test("a line with a private answer shows as a stop, and only its person's feed says why", async () => {
  const party = await Party.open(app);
  await party.seat("cook", { max_minutes: 180 });

  await expect(
    party.as("cook", table.sayLine, { text: "Three hours is all I have", intent: "caveat" }, "mcp"),
  ).rejects.toMatchObject({ status: 422, fields: { rule: "private_answer" } });

  expect(await party.talk()).toMatchObject({
    thread: [],
    stops: [{ from: "cook", by: "privacy" }],
  });
  expect((await party.as("cook", table.getMe)).feed).toMatchObject([
    { kind: "stopped", text: expect.stringContaining("the most time you can give") },
  ]);
});

test("the Steward holds lines and chat at a Table, and leaves the room's other chat alone", async () => {
  const party = await Party.open(app);
  await party.seat("cook");
  const text = "Write to cook@example.org";
  const held = { status: 422, fields: { rule: "contact_details" } };
  const post = (room: string, sender_handle: string) =>
    party.call(postMessage, { room, sender_handle, message_type: "broadcast", content: text });

  await expect(party.as("cook", table.sayLine, { text, intent: "answer" })).rejects.toMatchObject(
    held,
  );
  await expect(party.as("cook", table.askToSay, { text })).rejects.toMatchObject(held);
  await expect(post(party.session, "reviewer")).rejects.toMatchObject(held);
  await expect(post(party.room, "cook")).rejects.toMatchObject(held);
  expect((await post(party.room, "reviewer")).content).toBe(text);
});

test("a seat whose own agent offers is not driven, and the talk waits for that agent", async () => {
  const party = await Party.open(app);
  await party.seat("cook", { like: [FOOD] });
  await party.seat("host", { like: [PLACE] });
  await party.as("cook", table.offerOnNeed, { need: INVITES, minutes: 10 }, "mcp");
  await party.as("cook", table.markReady, { stage: "offers" }, "mcp");
  await party.play("talk");
  await expect.poll(async () => (await party.talk()).waiting_for).toEqual(["cook"]);
  await party.call(table.advanceTable);

  const { offers } = await party.reach("commit");
  expect(offers.filter((offer) => offer.seat === "cook")).toMatchObject([{ need: INVITES }]);
  expect((await party.talk()).thread.map((line) => line.from)).toEqual(["host"]);
});

test("a seat with its own key sends signed lines, once each, and the episode verifies", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const party = await Party.open(app, { issues: ISSUES });
  await party.join("planner", "rest", { public_key: publicKey.export({ format: "jwk" }) });
  const payload = { text: " Friday, then? ", intent: "ask", mood: "calm" };
  const said = {
    event_id: "e1",
    type: "coalition.say",
    session: party.session,
    sender: "planner",
    payload,
  };
  const envelope = await sign(said, privateKey);
  const post = (body: object) => party.call(table.postSignedLine, body);

  await expect(post({ ...envelope, event_id: "e2" })).rejects.toMatchObject(
    refusal(403, "bad_signature"),
  );
  await expect(post(await sign({ ...said, session: "other" }, privateKey))).rejects.toMatchObject(
    refusal(422, "wrong_session"),
  );
  await expect(party.as("planner", table.sayLine, payload)).rejects.toMatchObject({ status: 409 });
  const first = await post(envelope);
  const { outcome } = await party.call(abortNegotiation);

  expect(await post(envelope)).toEqual(first);
  expect(await verifyEpisode(await party.read(outcome!.episode_key))).toMatchObject({
    ok: true,
    lines: 1,
  });
});

test("on plain issues a hosted agent refuses for its person, and the final accept is theirs", async () => {
  const party = await Party.open(app, { issues: { day: ["monday", "friday", "sunday"] } });
  await party.join("planner");
  await party.seat("cook", { preferences: { never: { day: ["sunday"] } } });
  await party.play("rounds");
  await party.as("planner", awaitNegotiation);
  await party.as("planner", replyToTick, { action: "counter_offer", offer: { day: "sunday" } });
  await party.as("planner", replyToTick, { action: "accept", round: 2 });
  await party.as("planner", replyToTick, { action: "accept", round: 3 });

  const { rounds, waiting_for } = await party.call(getSession, { id: party.session });
  const ofCook = rounds.map(
    ({ answers }) => answers.find(({ handle }) => handle === "cook")?.action,
  );
  expect(ofCook.map((action) => action === "accept")).toEqual([true, false, false]);
  expect(waiting_for).toEqual(["cook"]);
  await expect(party.as("cook", replyToTick, { action: "accept" }, "webmcp")).rejects.toMatchObject(
    { status: 403 },
  );
  expect((await party.as("cook", replyToTick, { action: "accept" })).state).toBe("complete");
});

test("a commit waits for its person on the Hall's front page, and survives a restart", async () => {
  const party = await Party.open(app);
  await party.seat("cook");
  await party.seat("host");
  await party.seat("guest");
  await party.call(table.advanceTable);
  await app.restart();
  await party.reach("commit");
  await party.as("cook", table.commitToPlan, { plan: "a" });

  const { waiting } = await party.call(getOverview);
  expect(waiting).toContainEqual(
    expect.objectContaining({ room: party.room, handles: ["host", "guest"] }),
  );
  await party.call(dropSeat, { handle: "guest" });
  const { choices, plans } = await party.reach("commit");
  expect(choices).toEqual([]);
  expect(plans[0].loads.map(({ seat }) => seat)).toEqual(["cook", "host"]);
});

const [TABLES, CLEAN, CAKE, WASH] = [
  "Carry the heavy tables",
  "Evening clean-up",
  "Bake a cake",
  "Wash up",
];

function openChores(...titles: string[]) {
  const slots = ["Saturday morning", "Saturday evening"];
  return Party.open(app, { needs: titles.map((title) => ({ title })), slots });
}

const takersOf = ({ plans }: TableView, need: string) =>
  plans.map(({ assignments }) => assignments[need]);

test("people who only write notes and tick times get a choice of plans that respect them", async () => {
  const party = await openChores(TABLES, CLEAN, CAKE);
  await party.seat("Ana", { note: "I cannot carry heavy things" });
  await party.seat("Ben", { slots: ["Saturday morning"] });
  await party.seat("Cleo", { note: "I love baking", slots: ["Saturday evening"] });
  const view = await party.play();

  expect(view.plans.length).toBeGreaterThan(1);
  expect(view.plans[0].assignments).toEqual({ [TABLES]: "Ben", [CLEAN]: "Ana", [CAKE]: "Cleo" });
  expect(takersOf(view, TABLES)).not.toContain("Ana");
  expect(takersOf(view, CLEAN)).not.toContain("Ben");
  expect((await party.as("Ana", table.getMe)).inferred).toEqual([
    { need: TABLES, wish: "avoid", why: "You wrote “I cannot carry heavy things”." },
  ]);
  expect(JSON.stringify([view, await party.talk()])).not.toContain("cannot carry");
});

test("offers follow a later brief, and a person's withdrawal has the plans made again", async () => {
  const party = await openChores(TABLES, CAKE);
  await party.join("robot");
  await party.as("robot", table.markReady, { stage: "brief" });
  await party.seat("Ana", { like: [TABLES] });
  await party.seat("Ben", { like: [CAKE] });
  await party.play("offers");
  const offersOf = async (handle: string) =>
    (await party.call(table.getTable)).offers.flatMap((o) => (o.seat === handle ? o.need : []));

  await party.as("Ana", table.putBrief, { note: "My back hurts, but I love baking" });
  expect(await offersOf("Ana")).toEqual([CAKE]);
  await party.as("robot", table.markReady);
  expect(takersOf(await party.reach("commit"), TABLES)).toContain("Ben");

  await party.as("Ana", table.commitToPlan, { plan: "A" });
  await party.as("Ana", table.putBrief, { note: "My back hurts. I do love baking" });
  expect((await party.call(table.getTable)).choices).toHaveLength(1);
  const remade = await party.as("Ben", table.offerOnNeed, { need: TABLES, withdraw: true });
  expect(remade).toMatchObject({ stage: "commit", choices: [] });
  expect(remade.plans[0].uncovered).toEqual([TABLES]);

  await party.as("Ana", table.putBrief, { note: "My back hurts", neutral: [TABLES] });
  expect(takersOf(await party.call(table.getTable), TABLES)).toContain("Ana");
  await expect(
    party.as("robot", table.offerOnNeed, { need: CAKE, minutes: 5 }),
  ).rejects.toMatchObject(refusal(409, "offers_closed"));
});

test("a need that all decline is nobody's, and the invite link follows its reopening", async () => {
  const party = await openChores(CAKE, WASH);
  const { code } = await party.call(table.createInvite);
  for (const name of ["Ana", "Ben"]) await party.seat(name, { avoid: [WASH], like: [CAKE] });
  await party.play();
  await party.commitAll();

  expect(await party.read("plan/tasks")).toContain(`${WASH}: nobody has taken this`);
  const me = await party.as("Ben", table.getMe);
  expect([me.holds.includes(WASH), me.can_change.includes(WASH)]).toEqual([false, true]);

  const change = await party.as("Ana", table.changeNeed, { need: WASH });
  expect((await party.as("Ben", table.getInvite, { code })).table.session).toBe(change.session);
  expect(await party.as("Ben", table.getMe, { room: party.session })).toMatchObject({
    live_change: change.session,
  });
  await party.reach("commit");
  await party.as("Ben", table.offerOnNeed, { need: WASH, minutes: 20 });
  await party.commitAll();
  expect(await party.read("plan/tasks")).toContain(`${WASH}: @Ben`);
  expect(await party.read("plan/tasks")).not.toContain("nobody");
});

test("the owner can settle a Table of two in place of a drop", async () => {
  const party = await openChores(CAKE, WASH);
  for (const name of ["Ana", "Ben"]) await party.seat(name, { avoid: [WASH] });
  await party.play();
  await party.call(decideNegotiation, { offer: { [CAKE]: "Ben" } });

  expect(await party.as("Ben", table.getMe)).toMatchObject({ holds: [CAKE] });
  expect(await party.read("plan/tasks")).toMatch(/cake: @Ben.*\n.*Wash up: nobody has taken/);
});

test("sentences for different seats are separate lines, also after the plans", async () => {
  const party = await Party.open(app);
  for (const name of ["Ana", "Ben", "Cleo"]) await party.seat(name);
  const say = (text: string) => party.as("Ana", table.askToSay, { text });
  await say("Ben, could you buy the food?");
  await say("Tell Cleo that I can drive her");
  await party.play();
  await say("@Cleo plan A, then?");

  const { thread } = await party.talk();
  expect(thread.filter(({ source }) => source === "person")).toMatchObject([
    { to: "Ben", intent: "ask" },
    { to: "Cleo", text: "I can drive you" },
    { to: "Cleo", text: "@Cleo plan A, then?" },
  ]);
});

test("a need that nobody takes over stays in the plan without an owner, and can be reopened", async () => {
  const party = await agreedParty();
  await party.as("host", table.putBrief, { avoid: [FOOD] });
  await expect(party.as("host", table.changeNeed, { need: FOOD })).rejects.toMatchObject({
    status: 403,
  });
  await party.as("cook", table.changeNeed, { need: FOOD });
  await expect(party.as("host", table.changeNeed, { need: PLACE })).rejects.toMatchObject(
    refusal(409, "session_live"),
  );
  await party.reach("commit");
  await party.commitAll();

  expect(await party.read("plan/tasks")).toContain(`${FOOD}: nobody has taken this`);
  expect((await party.as("host", table.getMe)).can_change).toEqual([FOOD, PLACE]);
});

test("a change says everywhere who gave up what, and leaves finished work out of the loads", async () => {
  const party = await agreedParty();
  const { room } = party;
  const before = await party.call(table.getTable);
  const { tasks } = await party.call(getPlan);
  await party.call(toggleTask, { id: tasks.find(({ text }) => text.startsWith(PLACE))!.id });
  const change = (reason: string) => party.as("cook", table.changeNeed, { need: FOOD, reason });
  await expect(change("Mail me at cook@example.com")).rejects.toMatchObject(refusal(422, "held"));

  const summary = `cook gave up “${FOOD}” (“No oven”).`;
  expect((await change("No oven")).change).toMatchObject({ reason: "No oven", summary });
  expect(
    (await party.call(listMessages, { message_type: "announce" })).messages[0].content,
  ).toContain(summary);
  expect((await app.call(getBriefing, { room, handle: "cook" })).context).toContain(summary);

  const { plans, offers, short_id } = await party.reach("commit");
  const unfinished = offers.filter(
    ({ need, seat }) => need !== PLACE && plans[0].assignments[need] === seat,
  );
  expect(plans[0].total_minutes).toBe(unfinished.reduce((sum, { minutes }) => sum + minutes, 0));

  await party.commitAll();
  const recordOf = (id: string) => party.read(decisionKey(before.topic!, id));
  expect(await recordOf(before.short_id)).toContain(
    `## Changed since\n\nSee [session ${short_id}]`,
  );
  expect(gistOf(await recordOf(short_id))).toContain(`${FOOD}: host; Session ${short_id}`);
});

test("each record that names a need's owner points to the change that overrules it", async () => {
  const party = await agreedParty();
  const first = await party.call(table.getTable);
  const change = async (seat: string, need: string) => {
    await party.as(seat, table.changeNeed, { need });
    const { short_id } = await party.reach("commit");
    await party.commitAll();
    return short_id;
  };
  const pointersIn = async (id: string) =>
    (await party.read(decisionKey(first.topic!, id))).match(/(?<=See \[session )\w+/g);

  const food = await change("cook", FOOD);
  const invites = await change("guest", INVITES);
  const foodAgain = await change("host", FOOD);

  expect(await pointersIn(first.short_id)).toEqual([food, invites, foodAgain]);
  expect(await pointersIn(food)).toEqual([foodAgain]);
  expect(await pointersIn(invites)).toBeNull();
});

test("finished work cannot be given up", async () => {
  const party = await agreedParty();
  const { tasks } = await party.call(getPlan);
  await party.call(toggleTask, { id: tasks.find(({ text }) => text.startsWith(FOOD))!.id });

  const me = await party.as("cook", table.getMe);
  expect(me.finished).toEqual([FOOD]);
  expect(me.can_change).not.toContain(FOOD);
  await expect(party.as("cook", table.changeNeed, { need: FOOD })).rejects.toMatchObject(
    refusal(409, "need_done"),
  );
});

test("closing the Table erases its vaults, and so do seven days", async () => {
  const [closed, old] = [await agreedParty(), await agreedParty()];
  const { vault } = app.hall.db.prisma;
  const idOf = async (party: Party) => ({ tableId: (await party.call(table.getTable)).session_id });
  const expiry = (await old.as("cook", table.getMe)).vault_expires_at!;
  expect(Math.round((Date.parse(expiry) - Date.now()) / 86_400_000)).toBe(7);

  await closed.call(table.closeTable);
  await vault.updateMany({ where: await idOf(old), data: { expiresAt: new Date() } });
  await sweep(app.hall);

  for (const party of [closed, old]) {
    expect(await party.as("cook", table.getMe)).toMatchObject({ brief: null, feed: [] });
    expect(await vault.count({ where: await idOf(party) })).toBe(0);
  }
  await expect(closed.as("cook", table.changeNeed, { need: FOOD })).rejects.toMatchObject(
    refusal(409, "table_closed"),
  );
});
