import * as z from "zod";
import type { Result } from "@/lib/modules/llm";
import type { Room } from "@/lib/modules/rooms";
import { isNamedIn } from "@/lib/modules/search";
import { isGeneric } from "../generic-words";
import { conceptId } from "../node-ids";
import type { GraphContext } from "../service";
import type { Relation } from "./extraction";

const MAX_CONCEPTS = 10;
const MAX_RELATIONS = 12;
const MAX_CONCEPT_WORDS = 4;

const FIND_CONCEPTS = `List up to ${MAX_CONCEPTS} things that the text is about: systems, tools, components and ideas. Use the text's own words, one to three for each.
Answer as {"concepts": [a list of strings]}.`;

const FIND_RELATIONS = `List up to ${MAX_RELATIONS} relations that the text states between the given concepts. "from" and "to" must be among them. "relation" is a verb of one to three words.
Answer as {"relations": [{"from", "relation", "to"}]}.`;

const relationSchema = z.object({ from: z.string(), relation: z.string().max(40), to: z.string() });

/** The first stage. A concept that the text does not name is dropped. */
export function askConcepts(
  context: GraphContext,
  room: Room,
  text: string,
): Promise<Result<string[] | null>> {
  return context.llm.ask({
    room,
    stage: "extraction",
    instructions: FIND_CONCEPTS,
    material: { text },
    schema: z.object({ concepts: z.array(z.string().max(60)) }),
    repair: ({ concepts }) => {
      const named = concepts.filter((name) => {
        const words = name.split(" ");
        return (
          words.length <= MAX_CONCEPT_WORDS && !words.every(isGeneric) && isNamedIn(name, text)
        );
      });
      const distinct = [...new Map(named.map((name) => [conceptId(name), name])).values()];
      return distinct.length > 0 || concepts.length === 0
        ? distinct.slice(0, MAX_CONCEPTS)
        : undefined;
    },
    byRules: null,
  });
}

/** The second stage. It can only join concepts that the first one kept. */
export function askRelations(
  context: GraphContext,
  room: Room,
  text: string,
  concepts: readonly string[],
): Promise<Result<Relation[] | null>> {
  const known = new Map(concepts.map((name) => [conceptId(name), name]));
  return context.llm.ask({
    room,
    stage: "extraction",
    instructions: FIND_RELATIONS,
    material: { text, concepts },
    schema: z.object({ relations: z.array(relationSchema) }),
    repair: ({ relations }) => {
      const sound = relations.flatMap((stated) => {
        const [from, to] = [known.get(conceptId(stated.from)), known.get(conceptId(stated.to))];
        const verb = stated.relation.toLowerCase().match(/\p{L}+/gu) ?? [];
        const isVerb =
          verb.length > 0 && verb.length <= 3 && !known.has(conceptId(stated.relation));
        return from && to && from !== to && isVerb ? { from, relation: verb.join("_"), to } : [];
      });
      return sound.length > 0 || relations.length === 0 ? sound.slice(0, MAX_RELATIONS) : undefined;
    },
    byRules: null,
  });
}
