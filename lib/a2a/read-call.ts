import type { Part } from "@a2a-js/sdk";
import { HallError } from "@/lib/errors/hall-error";
import { parseJson } from "@/lib/operations/parse-json";
import { HOW_TO_CALL } from "./explain-door";

/** Models tend to put JSON in a code fence. */
const FENCE = /^```(?:json)?|```$/g;

/** What a message asks for: its data part, else a text part that is JSON. Words ask for nothing. */
export function readCall(parts: readonly Part[]): unknown {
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
