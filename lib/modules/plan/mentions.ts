/** Not an e-mail address, a package such as `@types/node`, or a call such as `@cached(…)`. */
const MENTION = /(?<![\p{L}\p{N}_@\\])@(?=[\p{L}\p{N}_])(?![\p{L}\p{N}_.-]*(?:\/[^@]|\())/gu;
const CODE_OR_URL = /`[^`]*`|:\/\/\S+/g;
const MORE_OF_A_HANDLE = /^[.-]*[\p{L}\p{N}_]/u;

/** Whether a task names this handle, or names nobody. */
export function isOpenTo(text: string, handle: string): boolean {
  return afterEachMention(text).length === 0 || mentions(text, handle);
}

export function mentions(text: string, handle: string): boolean {
  const name = handle.replace(/^@/, "").toLowerCase();
  return afterEachMention(text).some(
    (rest) => rest.startsWith(name) && !MORE_OF_A_HANDLE.test(rest.slice(name.length)),
  );
}

function afterEachMention(text: string): string[] {
  const prose = text.replace(CODE_OR_URL, " ").toLowerCase();
  return [...prose.matchAll(MENTION)].map(({ index }) => prose.slice(index + 1));
}
