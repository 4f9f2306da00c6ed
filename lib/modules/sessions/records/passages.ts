import { clip } from "@/lib/platform/text/one-line";
import { formatOffer } from "../agenda/agenda";
import type { Seat, Session } from "../machine/session";
import { qualityOf } from "../quality/measure-quality";
import type { Verdict } from "../schemas/quality";
import type { Action, Answer } from "../schemas/reply";
import { plain, section, table } from "./markdown";

/** Of a seat's reasons. The envelopes in the episode have every word. */
const MAX_QUOTE_LENGTH = 600;

const VERBS: Record<Action, string> = {
  accept: "accepted",
  reject: "rejected it",
  counter_offer: "countered with",
  walk_away: "walked away",
};

const VERDICTS: Record<Verdict, string> = {
  genuine: "**Genuine.** The seats were confident, and none gave way just to move on.",
  thin: "**Thin.** It holds, but some seats were lukewarm or went along with the others.",
  contested:
    "**Contested.** Too many seats gave way or lost confidence. Check before relying on it.",
  low_confidence: "**Low confidence.** The seats agreed without believing in it.",
  not_measured: "There was no agreement to judge. These are the figures at the end.",
};

export function describeSeat(session: Session, seat: Seat): string {
  const stated = [seat.intent, seat.position && formatOffer(session.agenda, seat.position)];
  const opening = stated.flatMap((text) => (text ? plain(text) : [])).join(" · ");
  const dropped = seat.isDropped ? " (dropped by the owner)" : "";
  return `- **${plain(seat.handle)}**${dropped}: ${opening || "stated no position"}`;
}

export function describeAnswer(session: Session, answer: Answer): string {
  const { offer, confidence, deferred_to: deferredTo, revision_cause: cause } = answer;
  const counter = offer ? ` ${plain(formatOffer(session.agenda, offer))}` : "";
  const notes = [
    confidence !== undefined && `confidence ${confidence}`,
    deferredTo && `deferring to ${plain(deferredTo)}`,
    cause?.replace("_", " "),
  ].filter(Boolean);
  const aside = notes.length > 0 ? ` (${notes.join(", ")})` : "";
  const reasoning = answer.reasoning ? `: ${quote(answer.reasoning)}` : "";
  return [
    `- **${plain(answer.handle)}** ${VERBS[answer.action]}${counter}${aside}${reasoning}`,
    ...listEvidence("For", answer.supporting_evidence),
    ...listEvidence("Against", answer.against_evidence),
    ...listEvidence("In answer to", answer.addresses),
  ].join("\n");
}

export function qualitySection(session: Session): string[] {
  const { metrics, verdict } = qualityOf(session);
  if (!metrics) return [];
  const rows = [
    ["mpc", metrics.mpc, "The seats' mean confidence at the end"],
    ["gar", metrics.gar, "The share who did not move against the team's lean"],
    ["scr", metrics.scr, "The share who went along without being persuaded"],
    ["provenance_weight", metrics.provenance_weight, "How far to trust it; contested below 0.60"],
  ].map((cells) => cells.map(String));
  return section("## Quality", VERDICTS[verdict], table(["Metric", "Value", "Meaning"], rows));
}

function listEvidence(label: string, items: readonly string[] | undefined): string[] {
  return items ? [`  - ${label}: ${quote(items.join("; "))}`] : [];
}

function quote(text: string): string {
  return plain(clip(text, MAX_QUOTE_LENGTH));
}
