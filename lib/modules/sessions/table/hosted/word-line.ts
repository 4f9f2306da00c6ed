import * as z from "zod";
import { STOP_WORDS } from "@/lib/modules/search";
import { activeHandles, titleOf } from "../../machine/select";
import type { Session } from "../../machine/session";
import type { SessionsContext } from "../../service";
import type { StoredSession } from "../../store/stored-session";
import { wordsOf } from "../privacy/words";
import { lineTextField, MAX_LINE_LENGTH } from "../schemas/talk";
import { EVERYONE } from "../state";
import { type Draft, threadOf } from "./scene";

const LINES_SHOWN = 12;

const INSTRUCTIONS = `You speak for one seat while a group divides some work. Put "draft" in your own words, as a friendly colleague would say it next in "thread".
Keep its meaning and the needs that it names. Add no promise, reason, number or name. Use at most ${MAX_LINE_LENGTH} characters.`;

export interface Wording {
  /** What the rules would have said. */
  readonly draft: string;
  readonly text: string;
}

/** The rules decide the move, and the model only its words. It is shown nothing from any vault. */
export async function wordLine(
  context: SessionsContext,
  { channel, session }: StoredSession,
  handle: string,
  { text: draft, intent, to = EVERYONE }: Draft,
): Promise<Wording | undefined> {
  const thread = threadOf(session).map((line) => ({ from: line.from, text: line.text }));
  const { value } = await context.llm.ask({
    room: channel.room,
    stage: "talk",
    instructions: INSTRUCTIONS,
    material: {
      topic: titleOf(session),
      seat: handle,
      to,
      intent,
      draft,
      thread: thread.slice(-LINES_SHOWN),
    },
    schema: z.object({ text: z.string() }),
    repair: ({ text }) =>
      lineTextField.safeParse(text).success &&
      keepsNeeds(session, draft, text) &&
      !namesStranger(session, text)
        ? { draft, text }
        : undefined,
    byRules: undefined,
  });
  return value;
}

/** Each need that the draft names keeps a word in the line, or the others could not follow it. */
function keepsNeeds(session: Session, draft: string, text: string): boolean {
  const said = new Set(wordsOf(text));
  const named = (session.table?.needs ?? []).filter(({ title }) => draft.includes(title));
  return named.every(({ title }) =>
    wordsOf(title).some((word) => said.has(word) && !STOP_WORDS.has(word)),
  );
}

/** A mention, or a capitalised word inside a sentence, that is nowhere at the Table. */
function namesStranger(session: Session, text: string): boolean {
  const needs = (session.table?.needs ?? []).flatMap((need) => [need.title, need.detail ?? ""]);
  const known = new Set(wordsOf([titleOf(session), ...activeHandles(session), ...needs].join(" ")));
  const names = text.match(
    /(?<=@)[\p{L}\d]+|(?<=[\p{L},] )\p{Lu}\p{Ll}+|^\p{Lu}\p{Ll}+(?=, (can|could|will|would) you)/gu,
  );
  return wordsOf((names ?? []).join(" ")).some((name) => !known.has(name));
}
