import type { Intent } from "../schemas/talk";
import type { Move } from "./scene";

const TO_THE_AGENT =
  /^\s*(please,? )?tell (them|everyone|everybody|the (others|room))( that)?[:,]? (?=\S)/i;

const RESERVATION = /\b(can['’]t|cannot|won['’]t|will not|rather not|unless|only if)\b/i;

/** What was typed in the Say box, without the part that speaks to the agent. */
export function toSentence(typed: string): string {
  return typed.replace(TO_THE_AGENT, "").trim();
}

export function saySentence(sentence: string): Move {
  return { line: { intent: intentOf(sentence), text: sentence } };
}

/** Every line needs one of the six intents, and `answer` is the one that claims nothing. */
function intentOf(sentence: string): Intent {
  if (sentence.endsWith("?")) return "ask";
  return RESERVATION.test(sentence) ? "caveat" : "answer";
}
