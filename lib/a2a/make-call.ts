import * as z from "zod";
import { HallError } from "@/lib/errors/hall-error";
import { getSession } from "@/lib/negotiation/operations";
import { channelField } from "@/lib/operations/fields";
import { parseInput } from "@/lib/operations/parse-input";
import { roomNameOf } from "@/lib/rooms/display-name";
import { postSignedLine } from "@/lib/table/operations";
import { sayEnvelopeSchema } from "@/lib/table/schemas/signed";
import { runToolNamed, throughDoor } from "@/lib/tools/run-tool";
import type { OpenDoor, ToolDoor, ToolResult } from "@/lib/tools/tool";
import { HOW_TO_CALL } from "./explain-door";
import { A2A_TOOLS, SIGNED_LINE } from "./skills";

const toolCallSchema = z.strictObject({ tool: z.string(), input: z.unknown().optional() });
const bareLineSchema = z.object({ type: z.literal(SIGNED_LINE.name) });
const signedLineSchema = sayEnvelopeSchema.extend({ room: channelField.nullish() });

/** Runs a tool, or posts a signed line. */
export function makeCall(call: unknown, openDoor: OpenDoor): Promise<ToolResult> {
  const postLine = (line: unknown): Promise<ToolResult> =>
    throughDoor(openDoor, (door) => postEnvelope(door, line));
  if (bareLineSchema.safeParse(call).success) return postLine(call);

  const { data } = toolCallSchema.safeParse(call);
  if (!data) throw new HallError("invalid", `That is not a call. ${HOW_TO_CALL}`);
  if (data.tool === SIGNED_LINE.name) return postLine(data.input);
  return runToolNamed(A2A_TOOLS, data.tool, data.input, openDoor);
}

/** Not a tool, since a tool's input is tidied and the signature covers what was sent. */
async function postEnvelope(door: ToolDoor, given: unknown): Promise<ToolResult> {
  const { room, ...envelope } = parseInput(signedLineSchema, given);
  const line = { ...envelope, room: room ?? (await findChannel(door, envelope.session)) };
  return door.call(postSignedLine, line, { handle: envelope.sender });
}

/** An envelope may name its session by an id, which does not say the room. */
async function findChannel(door: ToolDoor, session: string): Promise<string> {
  if (roomNameOf(session) !== session) return session;
  return (await door.call(getSession, { id: session, parent_room: door.room }, {})).display_name;
}
