import { listRooms } from "@/lib/modules/rooms/contract";
import type { ErrorBody } from "@/lib/platform/errors/error-body";
import { HallError } from "@/lib/platform/errors/hall-error";
import { handleField } from "@/lib/platform/operations/fields";
import { parseInput } from "@/lib/platform/operations/parse-input";
import { ApiError, UnreachableError } from "@/lib/transports/client/client";
import { inputSchemaOf, reviveInput } from "./input-schema";
import type { OpenToolClient, Tool, ToolClient, ToolContext, ToolResult } from "./tool";

/** Neither MCP clients nor browsers check input, so it is checked here. */
export function runTool(
  tool: Tool,
  rawInput: unknown,
  openClient: OpenToolClient,
): Promise<ToolResult> {
  return throughDoor(openClient, async (client) => {
    let hasCalled = false;
    const call: ToolClient["call"] = (...request) => {
      hasCalled = true;
      return client.call(...request);
    };

    try {
      const schema = inputSchemaOf(tool);
      const given = reviveInput(rawInput ?? {}, schema);
      refuseUnknownFields(given, Object.keys(schema.properties));

      const input = parseInput(tool.input, given);
      return await tool.run(contextFor({ ...client, call }, input), input);
    } catch (error) {
      if (!hasCalled) await fetchNotices(client, rawInput);
      throw error;
    }
  });
}

/** Notices come with an answer of the Hall's, which a call that is refused here would not get. */
async function fetchNotices(client: ToolClient, rawInput: unknown): Promise<void> {
  const { handle: named } = (rawInput ?? {}) as { handle?: unknown };
  const handle = handleField.safeParse(named).data ?? client.handle;

  // The refusal is the result, whatever becomes of this call.
  if (handle !== undefined) await client.call(listRooms, {}, { handle }).catch(() => undefined);
}

export async function runToolNamed(
  tools: readonly Tool[],
  name: string,
  rawInput: unknown,
  openClient: OpenToolClient,
): Promise<ToolResult> {
  const tool = tools.find((each) => each.name === name);
  if (tool) return runTool(tool, rawInput, openClient);
  return { error: { code: "not_found", detail: describeUnknownTool(tools, name) } };
}

export function describeUnknownTool(tools: readonly Tool[], name: string): string {
  return `There is no tool ${name}. There are: ${tools.map((tool) => tool.name).join(", ")}.`;
}

/** A refusal is a result, and the notices that the door hears go out with it. */
export async function throughDoor(
  openClient: OpenToolClient,
  work: (client: ToolClient) => Promise<ToolResult>,
): Promise<ToolResult> {
  const notices = new Set<string>();
  const client = await openClient((notice) => notices.add(notice));
  let result: ToolResult;
  try {
    result = await work(client);
  } catch (error) {
    result = { error: describeRefusal(error) };
  }
  return notices.size > 0 ? { notices: [...notices], ...result } : result;
}

/** A misspelt field that was dropped in silence would leave the model believing that it took. */
function refuseUnknownFields(given: unknown, fields: readonly string[]): void {
  const unknown = Object.keys(typeof given === "object" ? { ...given } : {}).filter(
    (name) => !fields.includes(name),
  );
  if (unknown.length === 0) return;
  throw new HallError(
    "invalid",
    `This tool has no field ${unknown.join(", ")}. Its fields are: ${fields.join(", ") || "none"}.`,
  );
}

function contextFor(client: ToolClient, input: { room?: string; handle?: string }): ToolContext {
  const handle = input.handle ?? client.handle;
  const context: ToolContext = {
    client,
    knownHandle: handle,
    call: (operation, fields, seatKey) => client.call(operation, fields, { handle, seatKey }),
    room: async () => input.room ?? client.room ?? findOnlyRoom(context),
    handle: () => {
      if (handle !== undefined) return handle;
      throw new HallError(
        "invalid",
        "handle: is required. Pick a short name for yourself and pass it on every call.",
      );
    },
  };
  return context;
}

async function findOnlyRoom(context: ToolContext): Promise<string> {
  const [only, ...others] = (await context.call(listRooms, {})).map((room) => room.name);
  if (only !== undefined && others.length === 0) return only;
  const choice = only
    ? `Pass one of: ${[only, ...others].slice(0, 50).join(", ")}.`
    : "There are none yet: make one with the rooms tool.";
  throw new HallError("invalid", `room: is required. ${choice}`);
}

function describeRefusal(error: unknown): ErrorBody {
  if (error instanceof HallError || error instanceof ApiError) return error.body;
  if (error instanceof UnreachableError) {
    const detail = `${error.message} Try again; if it lasts, ask your person to run "mycelium up".`;
    return { code: "unreachable", detail };
  }
  throw error;
}
