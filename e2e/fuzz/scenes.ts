import { generateKeyPairSync, randomUUID } from "node:crypto";
import { createToken } from "@/lib/modules/access/contract";
import { writeMemories } from "@/lib/modules/memory/contract";
import { postMessage } from "@/lib/modules/messages/contract";
import { addAlliance, getAllianceCode } from "@/lib/modules/node/contract";
import { signManifest } from "@/lib/modules/node/testing/sign-manifest";
import { addTask } from "@/lib/modules/plan/contract";
import { handshake, openMission } from "@/lib/modules/presence/contract";
import { createRoom } from "@/lib/modules/rooms/contract";
import * as negotiation from "@/lib/modules/sessions/operations";
import * as table from "@/lib/modules/sessions/table/operations";
import { sign } from "@/lib/modules/sessions/table/signing/jws";
import type { Known } from "./from-schema";
import type { Owner } from "./owner";

export const STAGES = ["joining", "rounds", "inviting", "talk", "commit", "committed"] as const;

export type Stage = (typeof STAGES)[number];

/** A room in use, with a session at some stage, and the ids that get a call into it. */
export interface Scene {
  /** The route or tool says what a field such as `id` is the id of. */
  known(context: string): Known;
  /** What each seat would send to prove itself. */
  credentials: Record<string, Record<string, string>>;
  signLine(payload: unknown): Promise<object>;
  signManifest(manifest: unknown): object;
}

const SEATS = ["ada", "bo"];
const NEEDS = ["food", "place"];
const ISSUES = { cache: ["redis", "none"], deploy: ["weekly", "none"] };
const ROOT = "/projects/app";

const HANDLE_FIELDS = /^(\w*handle|agent_id|created_by|sender|recipient|expect|deferred_to)$/;
const ISSUE_FIELDS = /^((offer|position|scores|ranking|never)\{\}|priorities)$/;
const OPTION_FIELDS = /^((offer|position|ranking|never)\.\*|scores\.\*\{\})$/;

export async function setScene(owner: Owner, stage: Stage, room: string): Promise<Scene> {
  const call: Owner["call"] = (operation, input, identity) =>
    owner.call(operation, { room, ...input }, identity);
  await owner.call(createRoom, { name: room });

  const note = {
    key: "decisions/cache",
    value: "We chose Redis for the Session Cache.",
    created_by: "ada",
  };
  const concern = {
    message_type: "event",
    content: "Redis is slow",
    metadata: { kind: "concern" },
  };
  await call(writeMemories, { items: [note] });
  const task = await call(addTask, { text: "Deploy Redis" });
  const event = await call(postMessage, { sender_handle: "bo", ...concern });
  const mission = await owner.call(openMission, { agent_id: "ada", task: "Deploy" });
  await owner.call(handshake, {
    agent_id: "bo",
    root: ROOT,
    working_set: ["src/**/*.ts", "a".repeat(200)],
  });

  const isTable = stage !== "joining" && stage !== "rounds";
  const agenda = isTable
    ? { needs: NEEDS.map((title) => ({ title })), slots: ["Sunday"] }
    : { issues: ISSUES };
  const session = await call(negotiation.spawnSession, agenda);
  const { code } = await call(table.createInvite, {});
  const keys = generateKeyPairSync("ed25519");
  const credentials: Scene["credentials"] = {};
  for (const handle of SEATS) {
    const public_key = handle === "bo" ? keys.publicKey.export({ format: "jwk" }) : undefined;
    const door = stage === "talk" ? "mcp" : "rest";
    const seat = await call(
      negotiation.joinSession,
      { agent_handle: handle, public_key },
      { door },
    );
    const { token } = await owner.call(createToken, { handle, rooms: [room] });
    credentials[handle] = { "x-seat-key": seat.seat_key!, authorization: `Bearer ${token}` };
  }
  if (stage === "inviting" || stage === "talk") {
    // As the owner, since an earlier fuzzed call may have made a token of this name.
    const response = await fetch(`${owner.url}/api/invites/${code}`, {
      method: "POST",
      headers: { authorization: owner.authorization },
      body: '{"name": "cy"}',
    });
    if (!response.ok) throw new Error(`cy could not take a seat: ${await response.text()}`);
    credentials.cy = { cookie: response.headers.getSetCookie()[0].split(";")[0] };
  }

  if (stage === "rounds") await call(negotiation.startNegotiation, {});
  if (isTable && stage !== "inviting") {
    for (const [index, handle] of SEATS.entries()) {
      await call(table.offerOnNeed, { handle, need: NEEDS[index], minutes: 30 });
    }
    for (const from of ["join", "brief", "offers"]) await call(table.advanceTable, { from });
  }
  if (stage === "committed") {
    for (const handle of SEATS) await call(table.commitToPlan, { handle, plan: "A" });
  }

  const spare = await owner.call(createToken, { handle: "spare" });
  await owner.call(addAlliance, { id: room });
  const checkIn = await owner.call(getAllianceCode, { alliance: room });

  const ids = (context: string) => {
    if (/tasks|plan/.test(context)) return [task.id];
    if (/tokens/.test(context)) return [spare.id];
    if (/alliances/.test(context)) return undefined;
    if (/sessions/.test(context)) return [session.coordination_session_id, session.short_id];
    return /missions/.test(context) ? [mission.id] : [event.id];
  };
  const byName: Record<string, unknown[]> = {
    room: [room, room, room, session.session_room],
    parent_room: [room],
    key: [note.key, "notes/new", "plan/tasks"],
    prefix: ["decisions/"],
    path: ["decisions"],
    slug: ["tasks"],
    before: [event.id],
    task: [task.id],
    ids: [event.id, "1"],
    since: ["2020-01-01", "0"],
    alliance: [room],
    token: [spare.token],
    session: [session.short_id],
    origin: ["https://node.example"],
    need: NEEDS,
    slots: ["Sunday"],
    plan: ["A"],
    name: [`${room}-2`],
    minutes: [30],
    timeout_s: [0],
    round: [1],
    to: ["room", "Redis"],
    from: [note.key],
    concept: ["Redis"],
    root: [ROOT],
    brain: [ROOT],
    metadata: [{ kind: "concern" }],
    episode: [`urn:ioc:mycelium:episode:${room}:${session.short_id}`],
    data: [{ action: "reject" }, { query: "cache" }],
  };

  return {
    credentials,
    known: (context) => (field) => {
      if (field === "id") return context.includes("l9") ? SEATS : ids(context);
      if (field === "code") return [context.includes("invites") ? code : checkIn.code];
      if (HANDLE_FIELDS.test(field)) return Object.keys(credentials);
      if (ISSUE_FIELDS.test(field)) return Object.keys(ISSUES);
      return OPTION_FIELDS.test(field) ? ["none", "none", "redis"] : byName[field];
    },
    signManifest: (manifest) => signManifest(room, manifest as object),
    signLine(payload) {
      const about = {
        event_id: randomUUID(),
        type: "coalition.say",
        session: session.session_room,
      };
      return sign({ ...about, sender: "bo", payload }, keys.privateKey);
    },
  };
}
