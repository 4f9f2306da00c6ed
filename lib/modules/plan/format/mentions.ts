/** Not an e-mail address, a package such as `@types/node`, or a call such as `@cached(…)`. */
const MENTION =
  /(?<![\p{L}\p{N}_@\\])@(?![\p{L}\p{N}_.-]{1,100}(?:\/[^@]|\())([\p{L}\p{N}_]+(?:[.-]+[\p{L}\p{N}_]+)*)/gu;
const CODE_OR_URL = /`[^`]*`|:\/\/[^\s<]+/g;
const MORE_OF_A_HANDLE = /^[.-]*[\p{L}\p{N}_]/u;

export interface Mention {
  readonly name: string;
  /** Of the `@`. */
  readonly start: number;
  readonly end: number;
}

/** The text with code and addresses covered, so that marks are found at their own offsets. */
export function maskCode(text: string): string {
  return text.replace(CODE_OR_URL, (code) => "`".repeat(code.length));
}

export function findMentions(text: string): Mention[] {
  if (!text.includes("@")) return [];
  return [...maskCode(text).matchAll(MENTION)].map(({ 0: whole, 1: name = "", index }) => ({
    name,
    start: index,
    end: index + whole.length,
  }));
}

/** Also finds a handle with a space or a sign in it, which `findMentions` would cut short. */
export function mentions(text: string, handle: string): boolean {
  const name = foldHandle(handle);
  return findMentions(text).some(({ start }) => {
    const rest = text.slice(start + 1, start + name.length + 10).toLowerCase();
    return rest.startsWith(name) && !MORE_OF_A_HANDLE.test(rest.slice(name.length));
  });
}

export function foldHandle(handle: string): string {
  return handle.replace(/^@/, "").toLowerCase();
}
