import { sha256 } from "@/lib/platform/crypto/secrets";
import { clip } from "@/lib/platform/text/one-line";
import { concept, type Statement } from "../facts";
import { isMediatorRecord } from "../rules/read-agreement";
import type { Material } from "../rules/read-facts";

export interface Relation {
  readonly from: string;
  readonly relation: string;
  readonly to: string;
}

/** Stored in place of a stage's answer when the model gave nonsense, so that it is not asked again. */
export const GAVE_UP = "null";

const MAX_EXCERPT_LENGTH = 4000;
/** Most chat is too short to be worth its tokens. */
const LEAST_LENGTH = { memory: 20, message: 120 };

/** The part of a source that a model reads, unless it has nothing to give one. */
export function excerptOf({
  type,
  ref,
  text,
}: Material): { text: string; hash: string } | undefined {
  if (text.length < LEAST_LENGTH[type] || isMediatorRecord(ref, text)) return undefined;
  const excerpt = clip(text, MAX_EXCERPT_LENGTH);
  return { text: excerpt, hash: sha256(excerpt) };
}

export function readStage<Item>(json: string | null): Item[] {
  return (JSON.parse(json ?? GAVE_UP) as Item[] | null) ?? [];
}

export function toStatements(stages: {
  concepts: string | null;
  relations: string | null;
}): Statement[] {
  return [
    ...readStage<string>(stages.concepts).map((name) => ({
      relation: "mentions",
      to: concept(name),
    })),
    ...readStage<Relation>(stages.relations).map(({ from, relation, to }) => ({
      from: concept(from),
      relation,
      to: concept(to),
    })),
  ];
}
