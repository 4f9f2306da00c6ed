import { randomUUID } from "node:crypto";
import { Message } from "@a2a-js/sdk";
import { type ErrorBody, HallError } from "@/lib/errors/hall-error";
import type { OpenDoor, ToolResult } from "@/lib/tools/tool";
import { guideAsData, guideAsText } from "./explain-door";
import { makeCall } from "./make-call";
import { readCall } from "./read-call";

interface Answer {
  readonly data: ToolResult;
  readonly text?: string;
}

/** Always a message and never a task, so that there is nothing to keep between requests. */
export async function answerMessage(message: Message, openDoor: OpenDoor): Promise<Message> {
  const { data, text } = await answer(message, openDoor);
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
async function answer({ parts }: Message, openDoor: OpenDoor): Promise<Answer> {
  let data: ToolResult;
  try {
    const call = readCall(parts);
    if (call === undefined) return { data: guideAsData(), text: guideAsText() };
    data = await makeCall(call, openDoor);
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
