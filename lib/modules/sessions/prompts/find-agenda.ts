import * as z from "zod";
import type { Room } from "@/lib/modules/rooms";
import { isNamedIn } from "@/lib/modules/search";
import { findName } from "@/lib/platform/text/names";
import { clip } from "@/lib/platform/text/one-line";
import type { Finding } from "../machine/prose";
import type { Session } from "../machine/session";
import type { SessionsContext } from "../service";

const MAX_STATEMENT_LENGTH = 1500;

const INSTRUCTIONS = `Each seat has said what it wants. List every choice that a seat makes.
"issue" is a short name for the question, the same for all seats. "option" is that seat's answer, in a few of its own words.
Answer as {"choices": [{"seat", "issue", "option"}]}.`;

const answerSchema = z.object({
  choices: z.array(
    z.object({
      seat: z.string(),
      issue: z.string().min(1).max(60),
      option: z.string().min(1).max(80),
    }),
  ),
});

/** The choices that a model finds in what the seats said in public. None, by the rules. */
export async function findAgenda(
  context: SessionsContext,
  room: Room,
  session: Session,
): Promise<Finding[]> {
  const speakers = session.seats.filter((seat) => seat.intent && !seat.isDropped);
  const isFromSentences = session.agendaSource === "sentences";
  const { value } = await context.llm.ask({
    room,
    stage: "agenda",
    instructions: INSTRUCTIONS,
    material: {
      topic: session.topic,
      known_issues: isFromSentences ? undefined : session.agenda.map(({ name }) => name),
      seats: speakers.map(({ handle, intent = "" }) => ({
        seat: handle,
        said: clip(intent, MAX_STATEMENT_LENGTH),
      })),
    },
    schema: answerSchema,
    repair: ({ choices }) => {
      const findings = choices.flatMap(({ seat, issue, option }) => {
        const speaker = speakers.find(({ handle }) => findName(seat, [handle]));
        const wasSaid = speaker && isNamedIn(option, speaker.intent ?? "");
        const isNamed = /\p{L}/u.test(issue) && !findName(issue, [option, seat]);
        return wasSaid && isNamed ? { handle: speaker.handle, issue, option } : [];
      });
      // The findings replace the sentences, so a seat that they leave out would lose its say.
      const heard = new Set(findings.map(({ handle }) => handle));
      return isFromSentences && heard.size < speakers.length ? undefined : findings;
    },
    byRules: [],
  });
  return value;
}
