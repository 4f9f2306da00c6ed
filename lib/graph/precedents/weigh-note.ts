import type { Choice, Issue } from "@/lib/negotiation/mediator/situation";
import { clip, oneLine } from "@/lib/negotiation/views/one-line";
import { isNamedIn } from "../terms";
import type { Precedent } from "./precedent";

/** What a session is deciding. */
export interface Matter {
  readonly topic: string;
  readonly agenda: readonly Issue[];
  readonly seats: readonly string[];
}

export interface EarlierNote {
  readonly key: string;
  readonly title: string | null;
  readonly body: string;
}

interface Bearing {
  readonly precedent: Precedent;
  readonly weight: number;
  readonly failed: Choice[];
}

export function weighNote({ key, body }: EarlierNote, { agenda }: Matter): Bearing | undefined {
  const [folder, ...name] = key.split("/");
  const kind = folder === "failed" ? "failure" : "decision";
  const named = agenda.flatMap(({ name: issue, options }) =>
    options
      .filter((option) => isNamedIn(option, name.join(" ")))
      .map((option) => ({ issue, option })),
  );
  if (named.length === 0) return undefined;
  const about = named.map(({ option }) => option);
  return {
    precedent: { kind, key, summary: clip(oneLine(body), 240), about },
    weight: named.length,
    failed: kind === "failure" ? named : [],
  };
}
