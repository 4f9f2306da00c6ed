import type { Command } from "commander";
import { CliError, EXIT, UsageError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import { anchorDecision, type Verification, verifyAnchor } from "@/lib/modules/node/contract";
import { readDisplayName } from "@/lib/modules/rooms/contract";
import { getNegotiation } from "@/lib/modules/sessions/contract";
import { loadSettings } from "@/lib/platform/config/load-settings";
import type { InputOf } from "@/lib/platform/operations/define";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";
import { action, type Cli } from "../cli";

export type AnchorQuestion = InputOf<typeof verifyAnchor>;

interface Flags extends Pick<AnchorQuestion, "transaction" | "account"> {
  readonly again?: boolean;
  readonly verify?: boolean;
}

export function addAnchor(session: Command): void {
  session
    .command("anchor [id]")
    .description("put an episode's hash on the Stellar ledger; without an id, the latest")
    .option("--again", "replace an anchor that no longer verifies")
    .option("--verify", "send nothing, and check the file against the ledger")
    .option("--transaction <hash>", "with --verify: this one, not the one that the Hall noted")
    .option("--account <G...>", "with --verify: who must have sent it, if not the Hall")
    .action(action(anchor));
}

async function anchor(cli: Cli, given: string | undefined, flags: Flags): Promise<void> {
  const { again, verify, transaction, account } = flags;
  if (verify ? again : transaction || account) {
    throw new UsageError("--transaction and --account go with --verify, and --again does not.");
  }
  const episode = await nameEpisode(cli, given);

  if (verify) {
    const result = await cli.client.call(verifyAnchor, { ...episode, transaction, account });
    if (!result.verified) process.exitCode = EXIT.refused;
    return cli.show(result, describeVerification(result));
  }
  const placed = await cli.client.call(anchorDecision, { ...episode, again });
  cli.show(placed, [
    `Anchored at ${placed.anchored_at}, in ledger ${placed.ledger} of ${placed.network}.`,
    `Transaction: ${placed.transaction}`,
    `Account: ${placed.account}`,
    `SHA-256: ${placed.sha256}`,
    cli.next(`session verify ${episode.session}`),
  ]);
}

async function nameEpisode(cli: Cli, given?: string): Promise<{ room: string; session: string }> {
  const { room = cli.room, shortId: session = given } = readDisplayName(given ?? "") ?? {};
  const latest = session ?? (await cli.client.call(getNegotiation, { room })).session_id;
  if (!latest) throw new CliError(`${room} has had no session, so it has nothing to anchor.`);
  return { room, session: latest };
}

/** For `session verify`, which also works with no anchor, with Stellar off and with no server. */
export async function verifyIfAnchored(
  cli: Cli,
  question: AnchorQuestion,
): Promise<Verification | undefined> {
  try {
    const result = await cli.client.call(verifyAnchor, question);
    return result.reason === "not_anchored" ? undefined : result;
  } catch (error) {
    if (!cannotAsk(error)) throw error;
    if (loadSettings(cli.env).stellar.secret_key !== undefined) {
      printAside(`notice: Any anchor was not checked. ${error.message}`);
    }
    return undefined;
  }
}

/** There is no Hall, or it has Stellar off, or the episode is not among those that it shows us. */
function cannotAsk(error: unknown): error is Error {
  if (!(error instanceof ApiError)) return error instanceof UnreachableError;
  return error.code === "stellar_off" || [401, 403, 404].includes(error.status);
}

export function describeVerification({ verified, detail }: Verification): string {
  return `${verified ? "The anchor holds." : "The anchor check failed."} ${detail}`;
}
