import { folderOf, joinPath, nameOf } from "../key";

/** A link to what may be another note. `start` and `end` bound its target in the text. */
export interface NoteLink {
  /** Decoded, and without its `#section`. */
  readonly target: string;
  readonly style: "wiki" | "markdown" | "hugo";
  readonly start: number;
  readonly end: number;
}

/** A note, with what a link may call it besides its key. */
export interface Linkable {
  readonly key: string;
  readonly names: readonly string[];
}

const FENCE = /^[ \t>]*(`{3,}(?!`)(?!.*`)|~{3,})/;
const CODE_SPAN = /``[^\n]*?``|`[^`\n]*`/g;
const HAS_SCHEME = /^(?:[a-z][a-z\d+.-]*:|\/\/)/i;
const FOLDER_NOTES = ["index", "_index", "readme"];
const RECORD_NUMBER = /^(?:(?:adr|rfc|decision(?: record)?)[-_ ]?)?#?(\d{1,5})(?![-_.]?\d)/i;

/** In each, the last group that matched is the target. */
const PATTERNS: readonly (readonly [NoteLink["style"], RegExp])[] = [
  ["wiki", /\[\[([^[\]|#\\\n]{1,500})(?:[\\|#][^[\]\n]{0,500})?\]\]/dg],
  ["hugo", /\{\{[<%] ?(?:rel)?ref +"([^"#\n]{1,500})/dg],
  ["markdown", /\]\( ?(?:<([^<>#\n]{1,1500})|((?:[^\s()<#?{]|\([^\s()]{0,100}\)){1,1500}))/dg],
  ["markdown", /^ {0,3}\[[^^\]\n][^\]\n]{0,200}\]: +(?:<([^<>#\n]{1,1500})|([^\s<#?]{1,1500}))/dgm],
];

/** The text with its fenced code blanked, so that every position is still the same. */
export function withoutFences(text: string): string {
  if (!/```|~~~/.test(text)) return text;

  let open: string | undefined;
  const lines = text.split("\n").map((line) => {
    const fence = FENCE.exec(line)?.[1];
    const isCode = open !== undefined || fence !== undefined;
    if (open === undefined) open = fence;
    else if (fence?.startsWith(open)) open = undefined;
    return isCode ? " ".repeat(line.length) : line;
  });
  return lines.join("\n");
}

export function withoutCode(text: string): string {
  return withoutFences(text).replace(CODE_SPAN, (span) => " ".repeat(span.length));
}

/** Wikilinks, markdown links and Hugo's `ref`s that stay in the room, in order. */
export function findLinks(text: string): NoteLink[] {
  const prose = withoutCode(text);
  const links = PATTERNS.flatMap(([style, pattern]) =>
    [...prose.matchAll(pattern)].flatMap(({ indices }) => {
      const [start = 0, end = 0] = indices?.findLast(Boolean) ?? [];
      const typed = text.slice(start, end);
      if (style !== "markdown") return { target: typed.trim(), style, start, end };
      return HAS_SCHEME.test(typed) ? [] : { target: decodeTarget(typed), style, start, end };
    }),
  );
  return links.sort((a, b) => a.start - b.start);
}

export function decodeTarget(typed: string): string {
  try {
    return decodeURIComponent(typed);
  } catch {
    return typed;
  }
}

/** What links may call a note: its file's name, its aliases and title, and a record's number. */
export function namesOf(
  key: string,
  title: string | undefined,
  aliases: readonly string[],
): string[] {
  const name = fold(nameOf(key));
  const folder = FOLDER_NOTES.includes(name) ? nameOf(folderOf(key)) : "";
  const names = [name, folder, ...aliases, title ?? ""].map(foldTarget);
  return [...new Set([...names, numberOf(name)].filter(Boolean))];
}

/** A note that a target could lead to has one of these among its names. */
export function namesSoughtBy(target: string): string[] {
  const whole = foldTarget(target);
  return [whole, nameOf(whole), numberOf(whole)].filter(Boolean);
}

/** Gives the few notes that a target could lead to, so that resolving many links stays quick. */
export type NoteFinder = (target: string) => readonly Linkable[];

export function finderOf(notes: readonly Linkable[]): NoteFinder {
  const byName = new Map<string, Linkable[]>();
  for (const note of notes) {
    for (const name of note.names) if (!byName.get(name)?.push(note)) byName.set(name, [note]);
  }
  return (target) => namesSoughtBy(target).flatMap((name) => byName.get(name) ?? []);
}

/**
 * The key that a link leads to: by its path from the note or from the room's top, else as Obsidian
 * finds it, by the end of a path or an alias, else by a title or as in "ADR-12". The nearest wins.
 */
export function resolveLink(target: string, fromKey: string, find: NoteFinder): string | undefined {
  const whole = foldTarget(target);
  const folder = folderOf(fromKey);
  const candidates = find(target).toSorted(
    (a, b) => distance(folder, a.key) - distance(folder, b.key) || (a.key < b.key ? -1 : 1),
  );

  const typed = target.replace(/\.md$/i, "");
  const paths = [
    ...(typed.startsWith("/") ? [] : [followPath(folder, typed)]),
    followPath("", typed),
  ];
  const isNumber = whole.replace(RECORD_NUMBER, "") === "";
  const rules: ((note: Linkable) => boolean)[] = [
    ...paths.flatMap((path) => [
      ({ key }: Linkable) => key === path,
      ({ key }: Linkable) => pathsOf(key).includes(fold(path)),
    ]),
    ({ key }) => pathsOf(key).some((path) => path.endsWith(`/${whole}`)),
    ({ names }) => names.includes(whole),
    ({ names }) => isNumber && names.includes(numberOf(whole)),
  ];
  return rules.map((rule) => candidates.find(rule)).find(Boolean)?.key;
}

/** A status names another note by its key, else as a link does. */
export function resolveName(name: string, fromKey: string, find: NoteFinder): string | undefined {
  const others = find(name).filter(({ key }) => key !== fromKey);
  return others.find(({ key }) => key === name)?.key ?? resolveLink(name, fromKey, () => others);
}

/** The path from one note's folder to another note. */
export function relativePath(fromKey: string, toKey: string): string {
  const from = fromKey.split("/").slice(0, -1);
  const to = toKey.split("/");
  while (from.length > 0 && to.length > 1 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  return [...from.map(() => ".."), ...to].join("/");
}

/** Where a relative path leads from a folder. It cannot leave the room. */
export function followPath(folder: string, path: string): string {
  return path.split("/").reduce((at, step) => {
    if (step === "" || step === ".") return at;
    return step === ".." ? folderOf(at) : joinPath(at, step);
  }, folder);
}

function pathsOf(key: string): string[] {
  const path = fold(key);
  return FOLDER_NOTES.includes(nameOf(path)) ? [path, folderOf(path)] : [path];
}

function distance(folder: string, key: string): number {
  return folderOf(key) === folder ? 0 : key.split("/").length;
}

function numberOf(name: string): string {
  const digits = RECORD_NUMBER.exec(name)?.[1];
  return digits ? `#${Number(digits)}` : "";
}

function foldTarget(target: string): string {
  return fold(target.trim()).replace(/^\/|\/$|\.md$/g, "");
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}
