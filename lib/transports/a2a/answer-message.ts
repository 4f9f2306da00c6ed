import { randomUUID } from "node:crypto";
import { Message, type Part } from "@a2a-js/sdk";
import * as z from "zod";
import { roomNameOf } from "@/lib/modules/rooms/contract";
import { getSession, postSignedLine, sayEnvelopeSchema } from "@/lib/modules/sessions/contract";
import type { ErrorBody } from "@/lib/platform/errors/error-body";
import { HallError } from "@/lib/platform/errors/hall-error";
import { channelField } from "@/lib/platform/operations/fields";
import { parseInput, parseJson } from "@/lib/platform/operations/parse-input";
import { runToolNamed, throughDoor } from "@/lib/transports/tools/run-tool";
import type { OpenToolClient, ToolClient, ToolResult } from "@/lib/transports/tools/tool";
import { A2A_TOOLS, guideAsData, guideAsText, HOW_TO_CALL, SIGNED_LINE } from "./skills";

interface Answer {
  readonly data: ToolResult;
  readonly text?: string;
}

/** Always a message and never a task, so that there is nothing to keep between requests. */
export async function answerMessage(
  message: Message,
  openClient: OpenToolClient,
): Promise<Message> {
  const { data, text } = await answer(message, openClient);
  return Message.fromJSON({
    messageId: randomUUID(),
    contextId: message.contextId || randomUUID(),
    role: "ROLE_AGENT",
    parts: [
      { data, mediaType: "application/json" },
      ...(text === undefined ? [] : [{ text, mediaType: "text/plain" }]),
    ],
  });
}

/** A client that sent no data may read none, so it gets the answer as text too. */
async function answer({ parts }: Message, openClient: OpenToolClient): Promise<Answer> {
  let data: ToolResult;
  try {
    const call = readCall(parts);
    if (call === undefined) return { data: guideAsData(), text: guideAsText() };
    data = await makeCall(call, openClient);
  } catch (error) {
    if (!(error instanceof HallError)) throw error;
    data = { error: error.body };
  }

  if (!parts.some(({ content }) => content?.$case === "data")) {
    return { data, text: JSON.stringify(data) };
  }
  const error = data.error as ErrorBody | undefined;
  return { data, text: error && `Refused (${error.code}). ${error.detail}` };
}

/** Models tend to put JSON in a code fence. */
const FENCE = /^```(?:json)?|```$/g;

/** What a message asks for: its data part, else a text part that is JSON. Words ask for nothing. */
function readCall(parts: readonly Part[]): unknown {
  const data = parts.flatMap(({ content }) => (content?.$case === "data" ? [content.value] : []));
  const calls = data.length > 0 ? data : parts.flatMap(jsonIn);
  if (calls.length <= 1) return calls[0];
  throw new HallError(
    "invalid",
    `The message holds ${calls.length} calls, and none was made. ${HOW_TO_CALL}`,
  );
}

function jsonIn({ content }: Part): unknown[] {
  if (content?.$case !== "text") return [];
  const text = String(content.value).trim().replace(FENCE, "").trim();
  return text.startsWith("{") ? [parseJson(text)] : [];
}

const toolCallSchema = z.strictObject({ tool: z.string(), input: z.unknown().optional() });
const bareLineSchema = z.object({ type: z.literal(SIGNED_LINE.name) });
const signedLineSchema = sayEnvelopeSchema.extend({ room: channelField.nullish() });

/** Runs a tool, or posts a signed line. */
function makeCall(call: unknown, openClient: OpenToolClient): Promise<ToolResult> {
  const postLine = (line: unknown): Promise<ToolResult> =>
    throughDoor(openClient, (client) => postEnvelope(client, line));
  if (bareLineSchema.safeParse(call).success) return postLine(call);

  const { data } = toolCallSchema.safeParse(call);
  if (!data) throw new HallError("invalid", `That is not a call. ${HOW_TO_CALL}`);
  if (data.tool === SIGNED_LINE.name) return postLine(data.input);
  return runToolNamed(A2A_TOOLS, data.tool, data.input, openClient);
}

/** Not a tool, since a tool's input is tidied and the signature covers what was sent. */
async function postEnvelope(client: ToolClient, given: unknown): Promise<ToolResult> {
  const { room, ...envelope } = parseInput(signedLineSchema, given);
  const line = { ...envelope, room: room ?? (await findChannel(client, envelope.session)) };
  return client.call(postSignedLine, line, { handle: envelope.sender });
}

/** An envelope may name its session by an id, which does not say the room. */
async function findChannel(client: ToolClient, session: string): Promise<string> {
  if (roomNameOf(session) !== session) return session;
  return (await client.call(getSession, { id: session, parent_room: client.room }, {}))
    .display_name;
}
