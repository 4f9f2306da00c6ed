import { formatOffer, pairsInOrder } from "../agenda/agenda";
import { attachmentsOf, attachmentsOn, descriptionOf } from "../agenda/attachments";
import { describeTask } from "../agenda/task-text";
import { outcomeOf, titleOf, votesOf } from "../machine/select";
import type { Round, Session } from "../machine/session";
import type { Offer } from "../mediator/situation";
import { episodeKey } from "../schemas/session";
import type { StoredSession } from "../store/stored-session";
import { tableChoices } from "../table/machine/changing";
import { tableSections } from "../table/views/record";
import { describeOutcome } from "../views/consensus";
import { TASKS_KEY } from "./compile-plan";
import { decisionKey } from "./keys";
import { formatTime, link, plain, section, table } from "./markdown";
import { describeAnswer, describeSeat, qualitySection } from "./passages";

const MAX_REFUSED_OFFERS = 10;

/** What was settled, by whom, and what was turned down. */
export function decisionRecord({ shortId, session }: StoredSession, assignments: Offer): string {
  const { reason, endedAt } = outcomeOf(session);
  const topic = titleOf(session);
  const key = decisionKey(topic, shortId);
  const accepts = session.rounds
    .filter((round) => round.result === "agreed")
    .flatMap((round) => votesOf(session, round));
  return [
    `# ${plain(topic)}${session.table?.change ? " (a change)" : ""}`,
    `Session ${shortId}, ${formatTime(endedAt)}. ${plain(describeOutcome(session))}`,
    ...section(`## What was ${reason}`, choicesTable(session, assignments)),
    ...section("## What the options mean", optionMeanings(session, assignments)),
    ...section("## The work agreed", agreedWork(session, assignments)),
    ...section("## Who accepted", accepts.map((vote) => describeAnswer(session, vote)).join("\n")),
    ...qualitySection(session),
    ...section(
      "## Opening positions",
      session.seats.map((seat) => describeSeat(session, seat)).join("\n"),
    ),
    ...tableSections(session),
    ...section("## Offers turned down", ...refusedOffers(session)),
    `The work is in ${link("the plan", key, TASKS_KEY)}, and every round is in ${link("the episode", key, episodeKey(shortId))}.`,
  ].join("\n\n");
}

/** The record of the agreement that a change amends, with a pointer to the change's own. */
export function withAmendment(earlier: string, earlierKey: string, stored: StoredSession): string {
  const { shortId, session } = stored;
  const pointer = link(`session ${shortId}`, earlierKey, decisionKey(titleOf(session), shortId));
  if (earlier.includes(pointer)) return earlier;
  const needs = plain(session.table?.change?.needs.join("; ") ?? "");
  return `${earlier}\n## Changed since\n\nSee ${pointer} for who has this now: ${needs}.\n`;
}

function choicesTable(session: Session, assignments: Offer): string {
  const { agenda } = session;
  const rows = (tableChoices(session) ?? pairsInOrder(agenda, assignments)).map(
    ([name, chosen]) => {
      const options = agenda.find((issue) => issue.name === name)?.options ?? [];
      const others = options.filter((option) => option !== chosen);
      return [plain(name), `**${plain(chosen)}**`, others.map(plain).join("; ")];
    },
  );
  return table(["Issue", "Chosen", "Turned down"], rows);
}

function optionMeanings({ agenda, attachments }: Session, assignments: Offer): string {
  const onAgenda = attachmentsOn(agenda, attachments);
  const lines = agenda.flatMap(({ name: issue, options }) =>
    options.flatMap((option) => {
      const text = descriptionOf(onAgenda, { issue, option });
      const fate = assignments[issue] === option ? "chosen" : "turned down";
      return text ? `- **${plain(`${issue}=${option}`)}** (${fate}): ${plain(text)}` : [];
    }),
  );
  return lines.join("\n");
}

function agreedWork({ attachments }: Session, assignments: Offer): string {
  const { tasks } = attachmentsOf(assignments, attachments);
  return tasks.map((task) => `- ${plain(describeTask(task))}`).join("\n");
}

function refusedOffers(session: Session): string[] {
  const refused = session.rounds.map((round) => refusal(session, round)).filter(Boolean);
  const leftOut = refused.length - MAX_REFUSED_OFFERS;
  const note = leftOut > 0 ? [`The last ${MAX_REFUSED_OFFERS} of ${refused.length}:`] : [];
  return [...note, ...refused.slice(-MAX_REFUSED_OFFERS)];
}

function refusal(session: Session, round: Round): string {
  const against = votesOf(session, round).filter((vote) => vote.action !== "accept");
  if (against.length === 0) return "";
  const answers = against.map((vote) => describeAnswer(session, vote)).join("\n");
  return `Round ${round.number}: ${plain(formatOffer(session.agenda, round.offer))}\n\n${answers}`;
}
