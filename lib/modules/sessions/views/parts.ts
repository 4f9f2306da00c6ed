import { type Agenda, issueNames } from "../agenda/agenda";
import { type Attachments, attachmentsOn, descriptionOf } from "../agenda/attachments";
import { isFixed } from "../machine/select";
import type { Seat, Session } from "../machine/session";
import type { Tick } from "../schemas/tick";

export function optionsByIssue(agenda: Agenda): Record<string, string[]> {
  return Object.fromEntries(agenda.map(({ name, options }) => [name, [...options]]));
}

type AttachmentsView = Pick<Tick, "descriptions" | "tasks" | "no_work">;

export type AgendaView = AttachmentsView &
  Pick<Tick, "issues" | "issue_options" | "fixed_agenda" | "agenda_source">;

export function agendaView(session: Session): AgendaView {
  return {
    issues: issueNames(session.agenda),
    issue_options: optionsByIssue(session.agenda),
    fixed_agenda: isFixed(session),
    agenda_source: session.proseReadBy ?? "rules",
    ...attachmentsView(attachmentsOn(session.agenda, session.attachments)),
  };
}

export function attachmentsView(attachments: Attachments): AttachmentsView {
  const { descriptions, tasks, noWork } = attachments;
  const textsOf = (issue: string): Record<string, string> =>
    Object.fromEntries(
      descriptions
        .filter((description) => description.issue === issue)
        .map((description) => [description.option, descriptionOf(attachments, description)]),
    );
  const issues = [...new Set(descriptions.map(({ issue }) => issue))];
  return {
    ...(issues.length > 0 && {
      descriptions: Object.fromEntries(issues.map((issue) => [issue, textsOf(issue)])),
    }),
    ...(tasks.length > 0 && { tasks: [...tasks] }),
    ...(noWork.length > 0 && { no_work: [...noWork] }),
  };
}

export function positionOf({ handle, intent, position }: Seat): Tick["positions"][number] {
  return { handle, intent: intent ?? null, position: position ?? null };
}

export function timeOrNull(ms: number | undefined): string | null {
  return ms === undefined ? null : new Date(ms).toISOString();
}

/** A Table's joining ends when its host or its last expected seat ends it, so no time is promised. */
export function joinWindowEnd({ table, phase, window }: Session): string | null {
  return table && phase === "joining" ? null : timeOrNull(window?.endsAt);
}
