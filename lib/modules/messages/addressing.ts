/** Not an e-mail address, a package such as `@types/node`, or a call such as `@cached(…)`. */
const MENTION = /(?<![\p{L}\p{N}_@\\/])@|(?<=\/)@(?=[\p{L}\p{N}_.-]+(?![\p{L}\p{N}_./-]))/gu;
const NAME = /^[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.-]*[\p{L}\p{M}\p{N}_])?/u;
const MORE_OF_A_NAME = /^(?:[.-]*[\p{L}\p{N}_]|\/[^@\s]|\()/u;
const CODE_OR_URL = /```[^]*?```|`[^`]*`|:\/\/\S+/g;
const LONGEST_NAME = 100;
const MOST_MENTIONS = 100;

/** The person's name wherever they have given no other. */
export const OWNER = "owner";

/** These mean every agent in the room. */
export const EVERYONE: readonly string[] = ["all", "everyone", "here"];

/** Two names reach the same inbox when these are equal. */
export function addressOf(name: string): string {
  return name
    .replace(/^@(?=.)/, "")
    .normalize()
    .toLowerCase();
}

/**
 * The names that a text mentions, as typed, each once. A name with a space or another mark in it
 * is found only if it is among `known`, which are addresses.
 */
export function findMentions(text: string, known: readonly string[] = []): string[] {
  if (!text.includes("@")) return [];

  const prose = text.normalize().replace(CODE_OR_URL, " ");
  const unusual = known
    .filter((name) => NAME.exec(name)?.[0] !== name)
    .sort((a, b) => b.length - a.length);
  const found = new Map<string, string>();

  for (const { index } of prose.matchAll(MENTION)) {
    const name = nameAtStart(prose.slice(index + 1, index + 3 + LONGEST_NAME), unusual);
    if (name && !found.has(addressOf(name))) found.set(addressOf(name), name);
    if (found.size === MOST_MENTIONS) break;
  }
  return [...found.values()];
}

/** The name that a text opens with, as in "@builder. Stop". */
export function findAddressee(text: string, known: readonly string[] = []): string | undefined {
  const [first] = findMentions(text, known);
  const isLeading = first !== undefined && text.normalize().trimStart().startsWith(`@${first}`);

  return isLeading && !EVERYONE.includes(addressOf(first)) ? first : undefined;
}

function nameAtStart(text: string, unusual: readonly string[]): string | undefined {
  const lower = text.toLowerCase();
  const candidates = [
    ...unusual.filter((name) => lower.startsWith(name)).map(({ length }) => text.slice(0, length)),
    ...(NAME.exec(text) ?? []),
  ];

  return candidates.find(
    ({ length }) => length <= LONGEST_NAME && !MORE_OF_A_NAME.test(text.slice(length)),
  );
}
