import { findWorkplace } from "@/lib/git/find-workplace";
import type { Environment } from "@/lib/platform/config/paths";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { identify } from "../identity/identify";
import { conversationName } from "../identity/name-agent";
import { print, printAside } from "../print";
import { type HookEvent, locateEdits, readEvent } from "./read-event";
import { sendEdits } from "./send-edits";

/** Never fails and never decides: whatever happens, the client goes on with its edit. */
export async function runHook(env: Environment, handle: string | undefined): Promise<void> {
  try {
    const event = readEvent(readInput());
    const context = await respond(env, handle, event);
    if (context) print(JSON.stringify(withContext(event, context)));
  } catch (error) {
    // A Hall that is not running is no news, least of all on every edit.
    if (errorCode(error) !== "ECONNREFUSED") printAside(`mycelium hook: ${errorMessage(error)}`);
  }
}

function readInput(): string {
  const { fstatSync, readFileSync } = process.getBuiltinModule("node:fs");
  const text = fstatSync(0).isCharacterDevice() ? "" : readFileSync(0, "utf8");
  if (text.trim()) return text;
  throw new Error("It reads an agent client's JSON on standard input. See: mycelium connect -h");
}

async function respond(
  env: Environment,
  handle: string | undefined,
  event: HookEvent,
): Promise<string | undefined> {
  const { client, conversationId: id, folder = process.cwd() } = event;
  const conversation = id ? { client, id } : undefined;
  const clues = { door: "hook", env, handle, conversation } as const;

  if (event.name === "SessionStart") {
    const { handle: name } = identify({ ...clues, workplace: findWorkplace(folder) });
    if (id) await conversationName(env, id).write({ name });
    return `In Mycelium Hall you are ${name}.`;
  }

  const edits = locateEdits(folder, event.files);
  if (!edits) return undefined;
  const identity = identify({ ...clues, workplace: edits.workplace });
  const canTell = client !== "cursor" || event.name === "postToolUse";
  const notices = await sendEdits(env, identity, edits, canTell);
  return notices.map((notice) => `Mycelium Hall: ${notice}`).join("\n");
}

function withContext({ client, name }: HookEvent, context: string): object {
  return client === "cursor"
    ? { additional_context: context }
    : { hookSpecificOutput: { hookEventName: name, additionalContext: context } };
}
