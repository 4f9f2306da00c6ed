import { narrateAnswer } from "@/components/room/activity/narrate";
import type { Sitting } from "@/components/table/sitting";
import { formatMinutes } from "@/components/ui/wording";
import { EVERYONE, type Moment, type RoundView } from "@/lib/modules/sessions/contract";
import { listOf } from "@/lib/platform/text/list-of";

/** One thing that happened, and what it did to the Table. */
export interface Step {
  readonly at: string;
  readonly sentence: string;
  readonly apply: (before: Sitting) => Sitting;
}

const STAGE_OPENINGS = {
  join: "The Table opened.",
  brief: "Joining closed.",
  offers: "Offers opened.",
  talk: "The talk began.",
  commit: "The plans were drawn up.",
  rounds: "The rounds began.",
};

/** Oldest first. The last is the session as it ended. */
export function listSteps(ended: Sitting): Step[] {
  const { session, table } = ended;
  // Several things can share a millisecond. The sort is stable, so they keep this order.
  const talkEnds = table.history.findIndex((each) => "stage" in each && each.stage === "talk") + 1;
  const steps = [
    ...joinSteps(ended),
    ...table.history.slice(0, talkEnds).flatMap((moment) => momentSteps(moment, ended)),
    ...talkSteps(ended),
    ...dropSteps(ended),
    ...table.history.slice(talkEnds).flatMap((moment) => momentSteps(moment, ended)),
    ...session.rounds.flatMap((round) => roundSteps(round, ended)),
  ].sort((a, b) => a.at.localeCompare(b.at));

  const sentence = session.outcome?.detail ?? "";
  return [...steps, { at: session.ended_at ?? "", sentence, apply: () => ended }];
}

function change<Part extends keyof Sitting>(
  part: Part,
  update: (before: Sitting[Part]) => Partial<Sitting[Part]>,
): Step["apply"] {
  return (before) => ({ ...before, [part]: { ...before[part], ...update(before[part]) } });
}

function joinSteps({ table }: Sitting): Step[] {
  return table.seats.map((seat) => ({
    at: seat.joined_at,
    sentence: `${seat.handle} took a seat.`,
    apply: change("table", ({ seats }) => ({
      seats: [...seats, { ...seat, ready: false, dropped: false }],
    })),
  }));
}

/** A drop from before its time was recorded is shown last. */
function dropSteps({ session, table }: Sitting): Step[] {
  return table.seats
    .filter(({ dropped }) => dropped)
    .map(({ handle, dropped_at }) => ({
      at: dropped_at ?? session.ended_at ?? "",
      sentence: `The host dropped ${handle}.`,
      apply: change("table", ({ seats, offers }) => ({
        seats: seats.map((seat) => (seat.handle === handle ? { ...seat, dropped: true } : seat)),
        offers: offers.filter(({ seat }) => seat !== handle),
      })),
    }));
}

function momentSteps(moment: Moment, { table }: Sitting): Step[] {
  const step = (sentence: string, apply: Step["apply"]): Step[] => [
    { at: moment.at, sentence, apply },
  ];
  if (moment.type === "stage") {
    const { stage } = moment;
    if (stage === "done") return [];
    if (stage !== "commit")
      return step(
        STAGE_OPENINGS[stage],
        change("table", () => ({ stage })),
      );
    // Only the last plans are kept.
    const drawings = table.history.filter((each) => each.type === "stage" && each.stage === stage);
    const plans = moment === drawings.at(-1) ? table.plans : [];
    return step(
      moment === drawings[0] ? STAGE_OPENINGS.commit : "The plans were made again.",
      change("table", () => ({ stage, plans, choices: [], shared_slots: table.shared_slots })),
    );
  }
  if (moment.type === "choice") {
    return step(
      `${moment.seat} chose plan ${moment.plan}.`,
      change("table", ({ choices }) => ({
        choices: [...choices.filter(({ seat }) => seat !== moment.seat), moment],
      })),
    );
  }
  const { seat, need } = moment;
  return step(
    moment.type === "offer"
      ? `${seat} offered ${moment.guessed ? "a guess of " : ""}${formatMinutes(moment.minutes)} for “${need}”.`
      : `${seat} withdrew from “${need}”.`,
    change("table", ({ offers }) => {
      const others = offers.filter((offer) => offer.seat !== seat || offer.need !== need);
      return { offers: moment.type === "offer" ? [...others, moment] : others };
    }),
  );
}

function talkSteps({ talk }: Sitting): Step[] {
  const lines = talk.thread.map((line): Step => {
    const say = change("talk", ({ thread, round }) => ({
      thread: [...thread, line],
      round: line.round ?? round,
    }));
    const enterTalk = change("table", () => (line.round === null ? {} : { stage: "talk" }));
    return {
      at: line.ts,
      sentence: `${line.from} spoke to ${line.to === EVERYONE ? "everyone" : line.to}.`,
      apply: (before) => enterTalk(say(before)),
    };
  });
  const stops = talk.stops.map((stop) => ({
    at: stop.ts,
    sentence: `A line from ${stop.from} was not sent.`,
    apply: change("talk", (before) => ({ stops: [...before.stops, stop] })),
  }));
  return [...lines, ...stops];
}

function roundSteps(round: RoundView, { session }: Sitting): Step[] {
  const withAnswers = (count: number): Step["apply"] =>
    change("session", ({ rounds }) => ({
      current_offer: round.offer,
      rounds: [
        ...rounds.slice(0, round.round - 1),
        { ...round, answers: round.answers.slice(0, count), silent_seats: [], result: null },
      ],
    }));
  const enterRounds = change("table", () => ({ stage: "rounds" }));

  const opening: Step = {
    at: round.opened_at,
    sentence: "An offer was put on the table.",
    apply: (before) => enterRounds(withAnswers(0)(before)),
  };
  const answers = round.answers.map((answer, index) => ({
    at: answer.replied_at,
    sentence: narrateAnswer(answer).sentence,
    apply: withAnswers(index + 1),
  }));
  const timeout: Step = {
    at: session.rounds[round.round]?.opened_at ?? session.ended_at ?? "",
    sentence: `Round ${round.round} ran out with no answer from ${listOf(round.silent_seats)}.`,
    apply: change("session", ({ rounds }) => ({ rounds: rounds.with(round.round - 1, round) })),
  };
  return [opening, ...answers, ...(round.result === "timed_out" ? [timeout] : [])];
}
