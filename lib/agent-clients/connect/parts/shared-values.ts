import { isDeepStrictEqual } from "node:util";
import type { ValuesPart } from "../../adapters/adapter";
import { type DocumentFormat, listAt, valueAt } from "../formats/document";

export function hasValues(format: DocumentFormat, text: string, part: ValuesPart): boolean {
  return findOurs(format, text, part).length > 0;
}

/** A field to which the user has given another value keeps it. */
export function withValues(format: DocumentFormat, text: string, part: ValuesPart): string {
  const { at, values } = part;
  if (Array.isArray(values)) {
    const present = listAt(format.parse(text), at);
    return values
      .filter((value) => !present.includes(value))
      .reduce(
        (more, value, index) => format.set(more, [...at, present.length + index], value),
        text,
      );
  }

  // opencode lets one word stand for a table in which it is the rule for everything.
  const widened = at.reduce((changed, _, index) => {
    const outer = at.slice(0, index + 1);
    const word = valueAt(format.parse(changed), outer);
    return typeof word === "string" ? format.set(changed, outer, { "*": word }) : changed;
  }, text);
  return Object.entries(values)
    .filter(([field]) => valueAt(format.parse(widened), [...at, field]) === undefined)
    .reduce((more, [field, value]) => format.set(more, [...at, field], value), widened);
}

export function withoutValues(format: DocumentFormat, text: string, part: ValuesPart): string {
  return findOurs(format, text, part).reduceRight<string>(
    (rest, key) => format.unset(rest, [...part.at, key]),
    text,
  );
}

/** The indexes or fields at which ours stand. */
function findOurs(
  format: DocumentFormat,
  text: string,
  { at, values }: ValuesPart,
): (string | number)[] {
  const present = valueAt(format.parse(text), at);
  if (Array.isArray(values)) {
    const items: unknown[] = Array.isArray(present) ? present : [];
    return items.flatMap((item, index) => (values.includes(item) ? index : []));
  }
  return Object.entries(values).flatMap(([field, value]) =>
    isDeepStrictEqual(valueAt(present, [field]), value) ? field : [],
  );
}
