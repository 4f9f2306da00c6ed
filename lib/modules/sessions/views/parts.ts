import { type Agenda, issueNames } from "../agenda/agenda";
import { isFixed } from "../machine/select";
import type { Seat, Session } from "../machine/session";
import type { Tick } from "../schemas/tick";

export function optionsByIssue(agenda: Agenda): Record<string, string[]> {
  return Object.fromEntries(agenda.map(({ name, options }) => [name, [...options]]));
}

export function agendaView(
  session: Session,
): Pick<Tick, "issues" | "issue_options" | "fixed_agenda" | "agenda_source"> {
  return {
    issues: issueNames(session.agenda),
    issue_options: optionsByIssue(session.agenda),
    fixed_agenda: isFixed(session),
    agenda_source: session.proseReadBy ?? "rules",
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
