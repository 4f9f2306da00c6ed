import * as z from "zod";
import { allianceField, codeField, listNodes, poolQueryField } from "@/lib/modules/node/contract";
import { createClient } from "@/lib/transports/client/client";
import { nextOffset, offsetField } from "@/lib/transports/tools/fields";
import { defineTool } from "@/lib/transports/tools/tool";
import type { PageTool } from "./offer-tools";
import { fetchAlliances, fetchPrompt, join, readMembership, unlock } from "./tab-alliance";

const NODES_PER_PAGE = 10;

/** It has no handle, because a visiting builder's agent is not at work in the Hall. */
const visitor = createClient({ baseUrl: "", identity: { door: "webmcp" } });

const listAlliances = defineTool({
  name: "list_alliances",
  description:
    "List the alliances that a builder can join, with which one this tab has joined and whether its prompt is unlocked.",
  input: z.object({}),
  effect: "reads",
  async run() {
    const { protocol, alliances } = await fetchAlliances(visitor);
    const unlocked = await fetchPrompt(visitor).then(Boolean, () => false);
    const selected = readMembership()?.id ?? null;
    return {
      protocol,
      selected,
      unlocked,
      alliances: alliances.map(({ ends_at, nodes, ...alliance }) => ({
        ...alliance,
        joined: alliance.id === selected,
      })),
    };
  },
});

const joinAlliance = defineTool({
  name: "join_alliance",
  description:
    "Join an alliance in this tab. Switching to another one locks the builder prompt again.",
  input: z.object({ id: allianceField.describe("An id from list_alliances") }),
  effect: "writes",
  async run(_, input) {
    const { id, name } = await join(visitor, input.id);
    const next = readMembership()?.code
      ? "Call get_mikoriza_prompt, which this tab has unlocked already."
      : "Call unlock_prompt with the alliance code, which your person gets at check-in.";
    return { joined: { id, name }, next };
  },
});

const unlockPrompt = defineTool({
  name: "unlock_prompt",
  description:
    "Unlock the joined alliance's builder prompt with its check-in code. Ask your person for the code, since wrong tries are limited.",
  input: z.object({ code: codeField }),
  effect: "writes",
  run: (_, { code }) => unlock(visitor, code),
});

const getPrompt: PageTool = {
  name: "get_mikoriza_prompt",
  description:
    "Get the builder prompt of the joined alliance: how to make an app a node and register it. It must be unlocked first.",
  input: z.object({}),
  effect: "reads",
  run: async () => ({ prompt: await fetchPrompt(visitor) }),
  asText: ({ prompt }) => String(prompt),
};

export const ALLIANCE_LOOP = [listAlliances, joinAlliance, unlockPrompt, getPrompt];

export const searchPool = defineTool({
  name: "search_pool",
  description: "List the nodes of an alliance with the tools that each offers, or search them.",
  input: z.object({ alliance: allianceField, query: poolQueryField, offset: offsetField }),
  effect: "reads",
  async run(_, { offset = 0, ...asked }) {
    const found = await visitor.call(listNodes, { ...asked, offset, limit: NODES_PER_PAGE });
    return { ...found, ...nextOffset(offset, found.nodes.length, found.total) };
  },
});
