import { findWorkplace, worktreeOf } from "@/lib/git/find-workplace";
import type { listAsks } from "@/lib/modules/inbox/contract";
import type { MAX_WORKING_SET, reportEdits } from "@/lib/modules/presence/contract";
import type { reportPrompt } from "@/lib/modules/waking/contract";
import type { Environment } from "@/lib/platform/config/paths";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { identify, type IdentityClues, toNameClues } from "../identity/identify";
import { startConversation, whereaboutsOf } from "../identity/name-agent";
import { forgetSubAgent, hasSubAgents, noteSubAgent } from "../identity/sub-agents";
import { print, printAside } from "../print";
import { findHallUrl } from "../reach/find-hall-url";
import { findProjectHall } from "../reach/project-hall";
import { forecastSoon } from "../state/forecast-soon";
import { findDefaultRoom } from "../state/room-binding";
import { StateFile } from "../state/state-file";
import { brief } from "./brief";
import { type Caller, callHall } from "./call-hall";
import { guardEdits } from "./guard";
import { type Edits, locateEdits } from "./locate-edits";
import { type HookEvent, readEvent } from "./read-event";
import { sendExit } from "./report-exit";
import { isWakeText, waitAndWake, waiterOf } from "./waiter";

export interface HookFlags {
  readonly handle?: string;
  readonly room?: string;
  readonly client?: string;
  readonly url?: string;
  readonly dataDir?: string;
  readonly guard?: boolean;
  readonly wake?: boolean;
  readonly work?: boolean;
}

/** One run of the hook. */
export interface Run extends Caller {
  /** As the client wrote it. */
  readonly input: string;
  readonly event: HookEvent;
  readonly flags: HookFlags;
  readonly ownName: string;
  readonly room?: string;
  readonly edits?: Edits;
}

const MOST_PATHS: typeof MAX_WORKING_SET = 200;
const EDIT_TAKES_MS = 1000;

/** Never fails: whatever goes wrong, the client goes on with its work. */
export async function runHook(env: Environment, flags: HookFlags): Promise<void> {
  try {
    const output = await respond(await prepare(env, flags));
    if (output) print(JSON.stringify(output));
  } catch (error) {
    // A Hall that is not running is no news, least of all on every edit.
    if (errorCode(error) !== "ECONNREFUSED") printAside(`mycelium hook: ${errorMessage(error)}`);
  }
}

async function prepare(inherited: Environment, flags: HookFlags): Promise<Run> {
  const input = readInput();
  const event = readEvent(input, inherited, flags.client);
  const { client, conversation, folder } = event;
  const named = {
    ...inherited,
    ...(flags.url && { MYCELIUM_API_URL: flags.url }),
    ...(flags.dataDir && { MYCELIUM_DATA_DIR: flags.dataDir }),
  };
  const env = { ...named, ...findProjectHall(named, folder) };
  const hallUrl = await findHallUrl(env);

  const edits = locateEdits(folder, event.files);
  const workplace = edits?.workplace ?? findWorkplace(folder);
  const { handle } = flags;
  const clues: IdentityClues = {
    door: "hook",
    env,
    hallUrl,
    handle,
    folder,
    workplace,
    client,
    conversation,
  };
  if (event.moment === "start" && conversation) {
    // With a read-only data folder the name is still the conversation's own.
    await startConversation({ ...toNameClues(clues), client }, conversation.id, event.cause).catch(
      (error) => printAside(`mycelium hook: ${errorMessage(error)}`),
    );
  }

  const identity = identify(clues);
  const room = flags.room ?? findDefaultRoom(env, workplace);
  return {
    env,
    hallUrl,
    identity,
    ownName: identity.ownName ?? identity.handle,
    input,
    event,
    flags,
    room,
    edits,
  };
}

function readInput(): string {
  const { fstatSync, readFileSync } = process.getBuiltinModule("node:fs");
  const text = fstatSync(0).isCharacterDevice() ? "" : readFileSync(0, "utf8");
  if (text.trim()) return text;
  throw new Error("It reads an agent client's JSON on standard input. See: mycelium connect -h");
}

async function respond(run: Run): Promise<object | undefined> {
  const { env, event, ownName } = run;
  const tell = (text: string): object | undefined =>
    text ? event.format.tell(event.name, text) : undefined;
  const owedBriefing = new StateFile<{ isOwed: true }>(env, "briefings", [ownName]);
  const oweBriefing = async (): Promise<undefined> =>
    void (await owedBriefing.write({ isOwed: true }));
  if (event.subAgentId) {
    const note = event.moment === "sub-agent-end" ? forgetSubAgent : noteSubAgent;
    note(env, ownName, event.subAgentId);
  }

  if (run.flags.wake) return void (await waitAndWake(run));

  switch (event.moment) {
    case "start":
      if (event.cause !== "compact") forgetSubAgent(env, ownName);
      if (event.cause === "clear" && event.format.isDeafAfterClear) return oweBriefing();
      return tell(await brief(run, run.room));
    case "compaction":
      // This client's hook runs before it compacts, so the briefing waits for the next prompt.
      return oweBriefing();
    case "prompt":
      if (!owedBriefing.read().isOwed) return tell(await notePrompt(run));
      owedBriefing.remove();
      return tell(await brief(run, run.room));
    case "before-tool": {
      // Settings from the first release report an edit here.
      if (!run.flags.guard) return run.edits && tell(await report(run));
      const reason = run.edits && (await guardEdits(run, run.edits));
      return reason ? event.format.refuse(reason) : undefined;
    }
    case "after-tool":
    case "failed-tool":
      // The waiter of a terminal that was started with a prompt may have begun after that prompt.
      if (!event.subAgentId) waiterOf(env, ownName).remove();
      return tell(await report(run));
    case "end": {
      // A conversation that was cleared has passed its name on, and may be ended long after.
      const { conversationId = event.conversation?.id } = whereaboutsOf(env, ownName).read();
      const isLast = event.cause !== "clear" && conversationId === event.conversation?.id;
      if (isLast && !event.subAgentId) await sendExit(run, ownName);
      return undefined;
    }
    default:
      return undefined;
  }
}

/** Reports the tool call, and resolves to the notices for the agent. */
async function report(run: Run): Promise<string> {
  const { env, event, edits, identity, ownName } = run;
  if (!edits && event.command === undefined && event.files.length > 0) return "";
  // Before an edit, a Cursor hook can reach the agent only by refusing it.
  const canTell = event.name !== "preToolUse";
  const hasJustHeard = /\bmycelium\b/.test(event.command ?? "") && !hasSubAgents(env, ownName);
  const wantsNotices = canTell && !hasJustHeard;

  const { notices } = edits
    ? await callHall<typeof reportEdits>(run, {
        method: "POST",
        path: "/api/presences/edits",
        input: {
          agent_id: identity.handle,
          root: edits.workplace.root,
          caller_root: edits.workplace.callerRoot,
          project_id: identity.workplace?.projectId,
          paths: edits.paths.slice(0, MOST_PATHS),
        },
        wantsNotices,
      })
    : await callHall<typeof listAsks>(run, {
        method: "GET",
        path: "/api/agents/{handle}/asks",
        input: { handle: identity.handle },
        wantsNotices,
      });
  // What a shell command has changed, only git can tell.
  const delayMs = event.moment === "before-tool" ? EDIT_TAKES_MS : 0;
  if (identity.workplace) forecastSoon(env, worktreeOf(identity.workplace), delayMs);
  return toContext(notices);
}

/** A turn that the Hall started is no word from the user, and must not end a loop. */
async function notePrompt(run: Run): Promise<string> {
  if (isWakeText(run.event.prompt) || run.event.subAgentId) return "";
  waiterOf(run.env, run.ownName).remove();
  const { notices } = await callHall<typeof reportPrompt>(run, {
    method: "POST",
    path: "/api/agents/{handle}/prompt",
    input: { handle: run.identity.handle },
    wantsNotices: true,
  });
  return toContext(notices);
}

function toContext(notices: readonly string[]): string {
  return notices.map((notice) => `Mycelium Hall: ${notice}`).join("\n");
}
