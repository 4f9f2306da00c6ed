import { ApiError } from "@/lib/client/errors";
import { replyToTick } from "@/lib/negotiation/operations";
import type { ReplyInput } from "@/lib/negotiation/schemas/reply";
import type { Tick } from "@/lib/negotiation/schemas/tick";
import type { Cli } from "../cli";
import { EXIT } from "../errors";
import { printAside } from "../terminal/print";
import { findSeat } from "./find-seat";
import { showTurn } from "./show-turn";

/** No round has this number, so the Hall refuses the vote and sends the tick instead. */
const NO_ROUND = 0;

/** Answers the round last shown. A vote on an offer that was never shown prints that offer. */
export async function sendReply(cli: Cli, reply: ReplyInput): Promise<void> {
  const { channel, identity, shownRound } = await findSeat(cli);
  const isVote = reply.action === "accept" || reply.action === "reject";
  const round = reply.round ?? shownRound ?? (isVote ? NO_ROUND : undefined);

  try {
    const input = { ...reply, round, room: channel, handle: cli.handle };
    const receipt = await cli.client.call(replyToTick, input, { identity });
    const how = receipt.status === "repeated" ? "Already recorded" : "Recorded";
    const others = receipt.state === "negotiating" ? receipt.waiting_for.join(", ") : "";
    cli.show({ ...receipt, next: cli.command("session await") }, [
      `${how}: ${receipt.action} in round ${receipt.round}.${others && ` Waiting for ${others}.`}`,
      cli.next("session await"),
    ]);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "stale_round" && error.body.tick))
      throw error;
    await showTurn(cli, { type: "tick", ...(error.body.tick as Tick) });
    const unseen = `Nothing was recorded: ${cli.handle} had not been shown this round. Read the tick above, then answer again.`;
    printAside(`error: ${round === NO_ROUND ? unseen : error.message}`);
    process.exitCode = EXIT.refused;
  }
}
