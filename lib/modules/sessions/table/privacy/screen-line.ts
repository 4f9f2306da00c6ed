import { activeHandles, titleOf } from "../../machine/select";
import type { Session } from "../../machine/session";
import { talkOf } from "../machine/select";
import type { Stop } from "../schemas/talk";
import type { Vault } from "../store/vault";
import { findPrivateAnswer } from "./private-answers";
import { type Hold, review } from "./steward";

export interface Refusal extends Hold {
  readonly by: Stop["by"];
}

/** Both checks that a line must pass, whoever worded it. */
export function screenLine(
  session: Session,
  handle: string,
  vault: Vault,
  text: string,
): Refusal | undefined {
  const { brief, asked } = vault;
  const answer =
    brief && findPrivateAnswer(text, brief, { shown: shownWords(session, handle), asked });
  if (answer) {
    const reason = `It would give away ${answer}. To share that, put it in the Say box.`;
    return { by: "privacy", rule: "private_answer", reason };
  }
  const hold = review(text);
  return hold && { by: "steward", ...hold };
}

function shownWords(session: Session, handle: string): string[] {
  const { needs = [], offers = [], sharedSlots = [] } = session.table ?? {};
  return [
    titleOf(session),
    ...activeHandles(session),
    ...session.agenda.flatMap((issue) => [issue.name, ...issue.options]),
    ...needs.flatMap((need) => [need.detail ?? [], need.time ?? []].flat()),
    ...sharedSlots,
    ...offers.filter(({ seat }) => seat === handle).map(({ minutes }) => `${minutes} minutes`),
    ...talkOf(session).lines.map((line) => line.signed.payload.text),
  ];
}
