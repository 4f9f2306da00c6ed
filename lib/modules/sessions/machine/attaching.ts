import { isDeepStrictEqual } from "node:util";
import { HallError } from "@/lib/platform/errors/hall-error";
import { findName } from "@/lib/platform/text/names";
import type { Agenda } from "../agenda/agenda";
import {
  amend,
  type Amendment,
  type Attachments,
  attachmentsOf,
  NO_ATTACHMENTS,
} from "../agenda/attachments";
import { agendaOfPositions } from "../agenda/derive-agenda";
import { spellIssue, spellOption } from "../agenda/spelling";
import { readTask } from "../agenda/task-text";
import type { Offer } from "../mediator/situation";
import { requireSeated } from "../table/machine/edit";
import { type Attach, type Transition, withoutEffects } from "./events";
import { newNamesIn } from "./offers";
import { activeHandles, isFixed } from "./select";
import type { Session } from "./session";

/**
 * What comes while a round is open waits for the next, so that nobody is held to terms that their
 * tick did not show.
 */
export function attach(session: Session, event: Attach): Transition {
  const current = latestAttachments(session);
  const amendment = readAmendment(session, event);
  const next = amend(current, amendment);
  if (isSame(next, current)) return withoutEffects(session);

  requireMayAttach(session, event);
  const field = session.phase === "answering" ? "nextAttachments" : "attachments";
  return withoutEffects({ ...session, [field]: next });
}

export function latestAttachments(session: Session): Attachments {
  return session.nextAttachments ?? session.attachments ?? NO_ATTACHMENTS;
}

/** Whether `offer` now comes with other terms than the open round showed. */
export function isAmended(session: Session, offer: Offer): boolean {
  const [shown, latest] = [session.attachments, latestAttachments(session)];
  return !isSame(attachmentsOf(offer, shown), attachmentsOf(offer, latest));
}

export function adoptAttachments(session: Session): Session {
  if (!session.nextAttachments) return session;
  return { ...session, attachments: session.nextAttachments, nextAttachments: undefined };
}

/** Compared as JSON, since what is stored has lost its undefined fields. */
function isSame(one: Attachments, other: Attachments): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(one)), JSON.parse(JSON.stringify(other)));
}

function requireMayAttach(session: Session, { by, isOwner }: Attach): void {
  const isOpener = isOwner || (by !== undefined && by === session.openedBy);
  if (session.phase !== "joining" && !isOpener) requireSeated(session, by ?? "");
  if (session.phase === "answering" && session.rounds.length >= session.rules.n_steps) {
    throw new HallError(
      "conflict",
      "This is the last round, so the other seats would never see it. Answer the offer, and add the task to the plan afterwards.",
      { code: "last_round" },
    );
  }
}

function readAmendment(session: Session, { by, input, allowNew, planTasks }: Attach): Amendment {
  const agenda = knownAgenda(session);
  const newNames = newNamesIn(session, allowNew);
  const spell = (name: string, option: string): { issue: string; option: string } => {
    if (session.table) throw refuseAtTable();
    const issue = spellIssue(agenda, name, newNames);
    return { issue: issue.name, option: spellOption(issue, option, newNames) };
  };
  const handles = [...activeHandles(session), ...session.expect];

  return {
    descriptions: Object.entries(input.descriptions ?? {}).flatMap(([issue, texts]) =>
      Object.entries(texts).map(([option, text]) => ({ ...spell(issue, option), text, by })),
    ),
    tasks: (input.tasks ?? []).map((given) => {
      const { text, owner, after } = readTask(given);
      const seat = owner && findName(owner, handles);
      return { ...spell(given.issue, given.option), text, owner: seat ?? owner, after };
    }),
    noWork: (input.no_work ?? []).map((name) => {
      if (session.table) throw refuseAtTable();
      return spellIssue(agenda, name, newNames).name;
    }),
    removedTasks: input.remove_tasks ?? [],
    planTasks: planTasks ?? new Map(),
  };
}

function knownAgenda(session: Session): Agenda {
  const isDrawnUp = isFixed(session) || session.phase !== "joining";
  return isDrawnUp ? session.agenda : agendaOfPositions(session.seats);
}

function refuseAtTable(): HallError {
  return new HallError(
    "invalid",
    "This session divides needs, which become tasks themselves. Give a need a detail instead.",
    { code: "attachment_at_table" },
  );
}
