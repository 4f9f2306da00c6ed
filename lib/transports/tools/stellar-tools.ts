import * as z from "zod";
import {
  accountField,
  anchorDecision,
  lookupAccount,
  verifyAnchor,
} from "@/lib/modules/node/contract";
import { getNegotiation } from "@/lib/modules/sessions/contract";
import { HallError } from "@/lib/platform/errors/hall-error";
import { whoAndWhere } from "./fields";
import { defineTool, type ToolContext } from "./tool";

const episodeInput = z.object({ room: whoAndWhere.room, session: z.string().optional() });

export const anchorDecisionTool = defineTool({
  name: "anchor_decision",
  description:
    "For the Hall's owner: put the SHA-256 of a finished session's episode on the Stellar ledger, this page's session unless given. It costs a fee and cannot be undone. A repeat sends no second transaction.",
  input: episodeInput.extend({
    again: z.boolean().optional().describe("Replace an anchor that no longer verifies"),
  }),
  effect: "overwrites",
  isOwnText: true,
  async run(context, { session, again }) {
    const episode = await nameEpisode(context, session);
    return context.call(anchorDecision, { ...episode, again });
  },
});

export const verifyAnchorTool = defineTool({
  name: "verify_anchor",
  description: "Check a session's episode against its Stellar anchor.",
  input: episodeInput,
  effect: "reads",
  isOwnText: true,
  run: async (context, { session }) =>
    context.call(verifyAnchor, await nameEpisode(context, session)),
});

export const lookupAccountTool = defineTool({
  name: "lookup_account",
  description: "Read the balances of a Stellar account: the Hall's own, unless given.",
  input: z.object({ account: accountField.optional() }),
  effect: "reads",
  run: (context, input) => context.call(lookupAccount, input),
});

/** The session that was given, else the door's, else the room's latest. */
async function nameEpisode(
  context: ToolContext,
  given: string | undefined,
): Promise<{ room: string; session: string }> {
  const room = await context.room();
  const session =
    given ?? context.client.session ?? (await context.call(getNegotiation, { room })).session_id;
  if (session) return { room, session };
  throw new HallError("conflict", `${room} has had no session.`, { code: "no_session" });
}
