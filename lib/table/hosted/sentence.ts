import type { Move } from "./scene";

const TO_THE_AGENT =
  /^\s*(please,? )?tell (them|everyone|everybody|the (others|room))( that)?[:,]? (?=\S)/i;

/** What was typed in the Say box, without the part that speaks to the agent. */
export function toSentence(typed: string): string {
  return typed.replace(TO_THE_AGENT, "").trim();
}

export function saySentence(sentence: string): Move {
  return { line: { intent: sentence.endsWith("?") ? "ask" : "caveat", text: sentence } };
}
