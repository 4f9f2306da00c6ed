import type { Issue } from "@/lib/modules/graph/contract";
import { LIMITS } from "@/lib/platform/config/limits";
import { HallError } from "@/lib/platform/errors/hall-error";
import { findName, foldName } from "@/lib/platform/text/names";
import type { Offer } from "../mediator/situation";

export type Agenda = readonly Issue[];

export type Pair = readonly [issue: string, option: string];

export function issueNames(agenda: Agenda): string[] {
  return agenda.map((issue) => issue.name);
}

export function findIssue(agenda: Agenda, name: string): Issue | undefined {
  const spelled = findName(name, issueNames(agenda));
  return agenda.find((issue) => issue.name === spelled);
}

/** The pair in the agenda's spelling, if the agenda has both its parts. */
export function findPair(agenda: Agenda, [name, value]: Pair): Pair | undefined {
  const issue = findIssue(agenda, name);
  const option = issue && findName(value, issue.options);
  return issue && option !== undefined ? [issue.name, option] : undefined;
}

/** The first spelling of a name is the one that stays. */
export function addPair(agenda: Agenda, [name, option]: Pair): Agenda {
  const issue = findIssue(agenda, name);
  if (!issue) return [...agenda, { name, options: [option] }];
  if (findName(option, issue.options) !== undefined) return agenda;
  return agenda.with(agenda.indexOf(issue), { ...issue, options: [...issue.options, option] });
}

/** The agenda on which `offer` is a whole offer. */
export function fitAgenda(agenda: Agenda, offer: Offer): Agenda {
  const kept = agenda.filter((issue) => Object.hasOwn(offer, issue.name));
  return Object.entries(offer).reduce<Agenda>(addPair, kept);
}

export function isWithinLimits(agenda: Agenda): boolean {
  return (
    agenda.length <= LIMITS.issues &&
    agenda.every((issue) => issue.options.length <= LIMITS.optionsPerIssue)
  );
}

export function requireWithinLimits(agenda: Agenda): void {
  if (isWithinLimits(agenda)) return;
  throw new HallError(
    "invalid",
    `That would take the agenda past ${LIMITS.issues} issues, or an issue past ${LIMITS.optionsPerIssue} options. Use the names that it already has.`,
    { code: "agenda_full", valid_keys: issueNames(agenda).slice(0, LIMITS.issues) },
  );
}

export function pairsInOrder(agenda: Agenda, offer: Offer): Pair[] {
  const order = issueNames(agenda);
  return Object.entries(offer).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
}

export function formatOffer(agenda: Agenda, offer: Offer): string {
  return pairsInOrder(agenda, offer)
    .map(([issue, option]) => `${issue}=${option}`)
    .join("; ");
}

/** Regardless of order and spelling. */
export function isSameAgenda(one: Agenda, other: Agenda): boolean {
  const fingerprint = (agenda: Agenda): string =>
    agenda
      .map(({ name, options }) => JSON.stringify([foldName(name), options.map(foldName).sort()]))
      .sort()
      .join();
  return fingerprint(one) === fingerprint(other);
}

export function requireDistinct(names: readonly string[], what: string): void {
  const seen = new Map<string, string>();
  for (const name of names) {
    const twin = seen.get(foldName(name));
    if (twin !== undefined) {
      throw new HallError(
        "invalid",
        `"${twin}" and "${name}" are the same ${what}, since case, spaces, _ and - are ignored. Rename or remove one.`,
        { code: "duplicate_name" },
      );
    }
    seen.set(foldName(name), name);
  }
}

export function readFixedAgenda(issues: Readonly<Record<string, readonly string[]>>): Agenda {
  requireDistinct(Object.keys(issues), "issue");
  return Object.entries(issues).map(([name, options]) => {
    requireDistinct(options, `option of ${name}`);
    return { name, options };
  });
}
