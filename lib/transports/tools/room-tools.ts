import * as z from "zod";
import { getBriefing } from "@/lib/modules/inbox/contract";
import { describeDigest, getDigest } from "@/lib/modules/overview/contract";
import {
  describeConflict,
  describePlace,
  describeSignal,
  explainCollision,
  handshake,
  listPresences,
  ROOM_ROOT_PREFIX,
} from "@/lib/modules/presence/contract";
import { createRoom, listRooms } from "@/lib/modules/rooms/contract";
import { nextOffset, offsetField, PAGE_SIZE, whoAndWhere } from "./fields";
import { defineTool } from "./tool";

export const catchUp = defineTool({
  name: "catch_up",
  description:
    "Call this first. Briefs you on your team's room: sessions waiting for you, tasks, concerns, decisions, past failures and who else is working.",
  input: z.object({
    ...whoAndWhere,
    since: z.string().optional().describe("ISO time: a digest instead"),
  }),
  effect: "reads",

  async run(context, { since }) {
    if (since !== undefined) {
      const digest = await context.call(getDigest, { since, handle: context.knownHandle });
      return { digest: describeDigest(digest).join("\n") };
    }
    const room = await context.room();
    const briefing = await context.call(getBriefing, { room, handle: context.knownHandle });
    return { room, you: briefing.handle, briefing: briefing.context };
  },
});

export const rooms = defineTool({
  name: "rooms",
  description: "List the rooms (a room is one team's memory and plan), or create one.",
  input: z.object({
    create: createRoom.input.shape.name.optional().describe("A new room's name"),
    offset: offsetField,
  }),
  effect: "writes",
  async run(context, { create, offset = 0 }) {
    if (create) return { created: (await context.call(createRoom, { name: create })).name };
    const all = await context.call(listRooms, {});
    const page = all.slice(offset, offset + PAGE_SIZE);
    return {
      rooms: page.map(({ name, description }) => ({ name, description })),
      ...nextOffset(offset, page.length, all.length),
    };
  },
});

export const presence = defineTool({
  name: "presence",
  description:
    "See who is working where, and who may collide. Before you edit files, pass intent and paths so that overlaps are flagged; when done, pass intent read.",
  input: z.object({
    ...whoAndWhere,
    intent: handshake.input.shape.intent.describe("What you will change"),
    paths: handshake.input.shape.working_set.describe("Files, folders or globs"),
    root: handshake.input.shape.root.optional().describe("Your checkout, if not known"),
  }),
  effect: "writes",
  async run(context, { intent, paths, root }) {
    if (intent || paths) {
      const workplace = context.client.workplace ?? {
        root: root ?? ROOM_ROOT_PREFIX + (await context.room()),
      };
      await context.call(handshake, {
        agent_id: context.handle(),
        root: workplace.root,
        caller_root: workplace.callerRoot,
        intent: intent ?? "edit files",
        working_set: paths,
      });
    }

    const {
      presences,
      collisions = [],
      conflicts = [],
    } = await context.call(listPresences, {
      project_id: context.client.workplace?.projectId,
      brain: context.client.workplace?.root,
    });
    return {
      agents: presences.slice(0, 2 * PAGE_SIZE).map((agent) => ({
        name: agent.agent_id,
        in: describePlace(agent),
        branch: agent.checkout?.branch ?? undefined,
        doing: describeSignal(agent),
        task: agent.task_ref ?? undefined,
      })),
      total: presences.length,
      collisions: collisions.slice(0, PAGE_SIZE).map((one) => explainCollision(one, presences)),
      conflicts:
        conflicts.length > 0
          ? conflicts.slice(0, PAGE_SIZE).map((one) => describeConflict(one))
          : undefined,
    };
  },
});
