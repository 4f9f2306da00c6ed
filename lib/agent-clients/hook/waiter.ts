import type { awaitWake } from "@/lib/modules/waking/contract";
import type { Environment } from "@/lib/platform/config/paths";
import type { OutputOf } from "@/lib/platform/operations/define";
import { findClientProcess } from "../identity/find-client";
import { occupantOf, whereaboutsOf } from "../identity/name-agent";
import { type ProcessId, SYSTEM } from "../identity/processes";
import { printAside } from "../print";
import { findHallUrl } from "../reach/find-hall-url";
import { StateFile } from "../state/state-file";
import { callHall, Refusal } from "./call-hall";
import type { Run } from "./run-hook";

/** Some clients deliver this as the user's own words, so it never holds anybody's text. */
const WAKE_OPENING = "Automatic notice from Mycelium Hall:";
const WAKE_TEXTS = {
  inbox: `${WAKE_OPENING} something needs you. Run \`mycelium inbox\` (or the open_asks tool) and deal with it.`,
  task: `${WAKE_OPENING} a task is ready. Take it with \`mycelium plan task next\` (or the plan tool).`,
};

/** What a waiter that runs apart from its hook is handed. */
const WAITER_VARIABLE = "MYCELIUM_WAITER";

const POLL_S = 55;
const RETRY_MS = 2000;
const WATCH_MS = 1000;
const WAKE_EXIT_CODE = 2;

export function isWakeText(prompt = ""): boolean {
  return prompt.includes(WAKE_OPENING);
}

/** Names the one waiter that is wanted, so that the others stop even while the Hall is down. */
export function waiterOf(env: Environment, name: string): StateFile<{ id: string }> {
  return new StateFile(env, "waiters", [name]);
}

/** Runs when a turn ends, and starts the next when the Hall says that the agent is needed. */
export async function waitAndWake(run: Run): Promise<void> {
  const { env, event, ownName } = run;
  const { waking } = event.client;
  const conversation = event.conversation;
  const client = findClientProcess(event.client, SYSTEM);
  if (!waking || !conversation || conversation.isSubAgent) return;

  const handed = env[WAITER_VARIABLE];
  if (handed) return wait(run, JSON.parse(handed) as Waiter);
  if (waking.isOneShot(env, client)) return;

  const terminal = waking.command
    ? (whereaboutsOf(env, ownName).read().terminal ?? client)
    : client;
  const waiter: Waiter = {
    id: `${Date.now()}-${process.pid}`,
    terminal: terminal && { pid: terminal.pid, startedAt: terminal.startedAt },
    program: client?.args[0],
  };
  await waiterOf(env, ownName).write({ id: waiter.id });
  return waking.command ? detach(run, waiter) : wait(run, waiter);
}

interface Waiter {
  readonly id: string;
  /** When this process ends, there is nobody to wake. */
  readonly terminal?: ProcessId;
  readonly program?: string;
}

/** This client's turn does not end until its hook does. */
function detach({ input }: Run, waiter: Waiter): void {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(process.execPath, process.argv.slice(1), {
    env: { ...process.env, [WAITER_VARIABLE]: JSON.stringify(waiter) },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  child.stdin.end(input);
  child.unref();
}

async function wait(run: Run, waiter: Waiter): Promise<void> {
  const { env, event, ownName } = run;
  const { id, terminal } = waiter;
  const stopIfUnwanted = (): void => {
    const isThere = !terminal || SYSTEM.isAlive(terminal);
    const occupant = (terminal && occupantOf(env, terminal).read().name) ?? ownName;
    if (!isThere || occupant !== ownName || waiterOf(env, ownName).read().id !== id)
      process.exit(0);
  };
  setInterval(stopIfUnwanted, WATCH_MS).unref();

  const { outcome, reason = "inbox" } = await askUntilAnswered(run, id);
  if (outcome !== "wake") return;
  stopIfUnwanted();

  const text = WAKE_TEXTS[reason];
  const conversationId = event.conversation?.id ?? "";
  const [program, ...args] =
    event.client.waking?.command?.(conversationId, text, waiter.program) ?? [];
  if (program) {
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const clean = { ...process.env, [WAITER_VARIABLE]: undefined };
    spawnSync(program, args, { env: clean, stdio: "ignore", timeout: 60_000, windowsHide: true });
  } else {
    printAside(text);
    process.exitCode = WAKE_EXIT_CODE;
  }
}

/** Outlasts a Hall that stops, or starts again at another address. */
async function askUntilAnswered(run: Run, waiter: string): Promise<OutputOf<typeof awaitWake>> {
  const { env, identity, room, flags } = run;
  const { setTimeout: sleep } = process.getBuiltinModule("node:timers/promises");
  for (let isNew = true; ;) {
    try {
      const input = { handle: identity.handle, waiter, room, work: flags.work };
      const { output } = await callHall<typeof awaitWake>(
        { ...run, hallUrl: await findHallUrl(env) },
        {
          method: "POST",
          path: "/api/agents/{handle}/idle",
          input: { ...input, is_new: isNew, timeout_s: isNew ? 0 : POLL_S },
          patienceMs: 2 * POLL_S * 1000,
        },
      );
      if (output.outcome !== "waiting") return output;
      isNew = false;
      // A Hall that is closing answers at once.
      await sleep(50);
    } catch (error) {
      if (error instanceof Refusal && error.status < 500 && error.status !== 429) throw error;
      await sleep(RETRY_MS);
    }
  }
}
