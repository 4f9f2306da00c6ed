import { CommanderError } from "commander";
import { CliError, EXIT, UsageError } from "@/lib/agent-clients/errors";
import { print, printAside } from "@/lib/agent-clients/print";
import type { ErrorBody } from "@/lib/platform/errors/error-body";
import { StartError } from "@/lib/platform/errors/hall-error";
import { errorCode } from "@/lib/platform/errors/system-error";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";

const AWAIT = "Run: mycelium session await";

/** The Hall says what to do in words for every door. These add the command. */
const COMMANDS: Readonly<Record<string, string>> = {
  sandboxed:
    "Use the mycelium MCP tools, which run outside it. To let the coordinating commands out too, " +
    "your user can run: mycelium connect codex --allow",
  unreachable: "Start it with: mycelium up (or set MYCELIUM_API_URL to where it runs)",
  unexpected_answer: "Check MYCELIUM_API_URL, or run: mycelium doctor",
  token_required: "Set MYCELIUM_TOKEN to it.",
  bad_token: "Check MYCELIUM_TOKEN, or run: mycelium doctor",
  wrong_handle: "Leave out -H, and unset MYCELIUM_AGENT_HANDLE.",
  no_session: "Run: mycelium session join --wait -m <your position>",
  not_seated: "Run: mycelium negotiate status",
  no_open_round: AWAIT,
  already_replied: AWAIT,
  session_ended: AWAIT,
};

/** Says what went wrong, and gives the exit code. */
export function reportError(error: unknown, asJson: boolean): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.usage;

  const body = bodyOf(error);
  if (asJson) print(JSON.stringify(body));
  printAside([`error: ${body.detail}`, Object.hasOwn(COMMANDS, body.code) && COMMANDS[body.code]]);
  return error instanceof UsageError ? EXIT.usage : EXIT.refused;
}

function bodyOf(error: unknown): ErrorBody {
  if (error instanceof ApiError) return error.body;
  if (error instanceof UnreachableError) {
    if (!process.env.CODEX_SANDBOX_NETWORK_DISABLED) {
      return { detail: error.message, code: "unreachable" };
    }
    return { detail: `${error.message} Codex's sandbox blocks the network.`, code: "sandboxed" };
  }
  if (error instanceof UsageError) return { detail: error.message, code: "usage" };
  if (!(error instanceof Error)) return { detail: String(error), code: "internal" };

  const isExpected = error instanceof CliError || error instanceof StartError || errorCode(error);
  if (isExpected) return { detail: error.message, code: "refused" };
  return { detail: error.stack ?? error.message, code: "internal" };
}
