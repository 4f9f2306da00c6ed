/** What waking an agent has cost so far. */
export interface Spending {
  readonly wakes: Date[];
  readonly streak: string[];
  readonly items: string[];
  readonly tasks: string[];
}

/** An unread item that needs the agent. */
export interface Need {
  readonly id: string;
  /** The same for all the rounds of one session, which ends by itself. */
  readonly subject: string;
  readonly isFromPerson: boolean;
}

export interface Situation {
  readonly now: Date;
  readonly needs: readonly Need[];
  /** The tasks that it could take, the next first. Empty unless it takes work. */
  readonly ready: readonly string[];
  /** Those for which another agent has just been woken. */
  readonly offered: readonly string[];
  /** Whether it has finished a task since it was last woken. */
  readonly hasProgressed: boolean;
}

export interface Limits {
  readonly per_hour: number;
  readonly in_a_row: number;
}

export type Guard = "hourly_cap" | "loop";

export type Decision =
  | { readonly outcome: "waiting"; readonly held: Guard | null }
  | { readonly outcome: "wake"; readonly spending: Spending; readonly offer: string | null };

const HOUR_MS = 3_600_000;
const MOST_REMEMBERED = 1000;

export function withinHour(wakes: readonly Date[], now: Date): Date[] {
  return wakes.filter((at) => now.getTime() - at.getTime() < HOUR_MS);
}

/** Whether to spend the user's money on a turn. Nothing wakes an agent twice. */
export function decide(spent: Spending, situation: Situation, limits: Limits): Decision {
  const { now, ready, offered, hasProgressed } = situation;
  const needs = situation.needs.filter(({ id }) => !spent.items.includes(id));
  // An agent that was woken and took no task is not asked again for each of the others.
  const passedOver = hasProgressed ? [] : spent.tasks;
  const open = ready.find((task) => !offered.includes(task) && !passedOver.includes(task));
  const offer = needs.length === 0 ? open : undefined;
  const subjects = offer ? [offer] : needs.map(({ subject }) => subject);
  if (subjects.length === 0) return { outcome: "waiting", held: null };

  const wakes = withinHour(spent.wakes, now);
  if (wakes.length >= limits.per_hour) return { outcome: "waiting", held: "hourly_cap" };

  const isFresh = hasProgressed || needs.some(({ isFromPerson }) => isFromPerson);
  const earlier = isFresh ? [] : spent.streak;
  const goesOn = subjects.some((subject) => earlier.includes(subject));
  if (!goesOn && earlier.length >= limits.in_a_row) return { outcome: "waiting", held: "loop" };

  return {
    outcome: "wake",
    offer: offer ?? null,
    spending: {
      wakes: [...wakes, now],
      streak: goesOn ? earlier : [...earlier, ...subjects.slice(0, 1)],
      items: [...spent.items, ...needs.map(({ id }) => id)].slice(-MOST_REMEMBERED),
      tasks: offer ? ready.filter((task) => !offered.includes(task)) : passedOver,
    },
  };
}
