import { clip, oneLine } from "@/lib/platform/text/one-line";

export interface Section {
  readonly heading: string;
  /** The first of its items, most important first. */
  readonly items: readonly string[];
  /** How many there are in all. */
  readonly total: number;
  /** How to read the items that do not fit, where there is a better way than a larger budget. */
  readonly rest?: string;
  /** An urgent section is filled before the others get anything, and its items are never cut. */
  readonly isUrgent?: boolean;
  /** Its items come shortened, with the way to read the rest. */
  readonly isShortened?: boolean;
}

const MAX_ITEM_CHARACTERS = 240;

/** On the high side for English, code and Chinese alike, since tokenisers differ. */
export function estimateTokens(text: string): number {
  const bytes = Buffer.byteLength(text);
  const ascii = bytes === text.length ? bytes : text.replace(/[^\0-\x7f]/g, "").length;
  return ascii / 3.5 + (bytes - ascii) / 2;
}

/** Markdown that fits `budget` tokens. The sections take turns, and what is left out is counted. */
export function composeBriefing(
  title: string,
  sections: readonly Section[],
  budget: number,
): string {
  const filled = sections.filter((section) => section.total > 0);
  const heading = `# ${clip(oneLine(title), Math.min(MAX_ITEM_CHARACTERS, Math.floor(budget / 8)))}\n`;
  if (filled.length === 0) return `${heading}\nNothing is open here yet.\n`;

  const shown = new Map<Section, string[]>(filled.map((section) => [section, []]));
  const isBrief = estimateTokens(leftOut(shown, false)) > budget / 3;
  let room = budget - estimateTokens(heading + leftOut(shown, isBrief));

  const addNext = (section: Section): boolean => {
    const lines = shown.get(section) ?? [];
    const item = section.items[lines.length];
    if (item === undefined) return false;

    const opening = lines.length === 0 ? `\n## ${section.heading}\n` : "";
    const line = `${opening}- ${clip(oneLine(item), section.isUrgent || section.isShortened ? Infinity : MAX_ITEM_CHARACTERS)}\n`;
    const tokens = estimateTokens(line);
    if (tokens > room) return false;
    room -= tokens;
    lines.push(line);
    return true;
  };

  for (const isUrgent of [true, false]) {
    let growing = filled.filter((section) => Boolean(section.isUrgent) === isUrgent);
    while (growing.length > 0) growing = growing.filter(addNext);
  }
  return heading + [...shown.values()].flat().join("") + leftOut(shown, isBrief);
}

function leftOut(shown: ReadonlyMap<Section, readonly string[]>, isBrief: boolean): string {
  const missing = [...shown]
    .map(([section, lines]) => ({ ...section, count: section.total - lines.length }))
    .filter(({ count }) => count > 0);
  if (missing.length === 0) return "";
  if (isBrief) return `\nLeft out: ${countOf(missing)} items.\n`;

  const counts = missing.map((part) => `${part.heading.toLowerCase()} (${countOf([part])} more)`);
  const advice =
    missing.find(({ rest }) => rest)?.rest ?? "Raise the budget, list them, or search memory.";

  return `\nLeft out: ${counts.join(", ")}. ${advice}\n`;
}

function countOf(parts: readonly { count: number }[]): number {
  return parts.reduce((total, { count }) => total + count, 0);
}
