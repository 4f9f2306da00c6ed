import path from "node:path";
import { findLinks } from "@/lib/modules/memory/contract";
import type { Statement, Target } from "../facts";
import type { Block } from "./read-blocks";

const WIKILINK = /\[\[([^[\]|#\n]{1,200})(?:[|#][^[\]\n]{0,200})?\]\]/g;
const KEY =
  /(?<![\p{L}\p{N}_./:@-])[\p{L}\p{N}_-]{1,100}(?:(?:\/[\p{L}\p{N}_.-]{1,230}){1,10}|\.md\b)/gu;
const RECORD = /\b(?:ADR|RFC|decision record)s?[ -]?#?(\d{1,5})\b/gi;
const HANDLE = /(?<![\p{L}\p{N}_@\\/])@([\p{L}_][\p{L}\p{N}_.-]{0,99})(?![\p{L}\p{N}_.-]*[/(])/gu;
const ON_A_FORGE =
  /^https?:\/\/[^/]+\/([\w.-]+\/[\w.-]+)\/(?:-\/)?(?:pull|issues|merge_requests)\/(\d+)/;
const CODE = /`[^`]*`/g;

/** The words before a citation that say what it is to the source. `by` turns it round. */
const CUE = /\b(?:(super[sc]ed|replac|obsolet|deprecat)|(amend))(e?s|ed|ing|e)?\b([^.;\n]{0,60})$/i;

interface Cited {
  readonly target: Target;
  readonly at: number;
  readonly relation: "links_to" | "cites";
}

/** What a block points at: links, wikilinks, keys, numbered records and handles. */
export function readCitations(block: Block, folder: string): Statement[] {
  const { text } = block;
  const prose = text.replace(CODE, (span) => " ".repeat(span.length));
  const find = (
    pattern: RegExp,
    within: string,
    read: (match: RegExpExecArray) => Omit<Cited, "at">,
  ): Cited[] => [...within.matchAll(pattern)].map((match) => ({ ...read(match), at: match.index }));

  const cited = [
    ...block.links.flatMap(({ href, at }): Cited[] => {
      const target = targetOfLink(href, folder);
      return target ? [{ target, at, relation: "links_to" }] : [];
    }),
    ...find(WIKILINK, prose, ([, name = ""]) => ({
      target: { ...memoryAt(name.trim(), folder), name: name.trim(), orConcept: name.trim() },
      relation: "links_to",
    })),
    ...find(KEY, text, ([key]) => ({
      target: memoryAt(key.replace(/\.+$/, ""), folder),
      relation: "cites",
    })),
    ...find(RECORD, prose, ([, number]) => ({
      target: { kind: "record", number: Number(number) },
      relation: "cites",
    })),
  ];
  const handles = [...prose.matchAll(HANDLE)].map(([, handle = ""]): Statement => ({
    relation: "mentions",
    to: { kind: "agent", name: handle.replace(/[.-]+$/, "") },
  }));
  return [...cited.map((one) => stateCitation(one, block)), ...handles];
}

/** What a note's frontmatter points at. */
export interface Declared {
  readonly aliases: readonly string[];
  /** The values of its fields. */
  readonly description: string;
  readonly replacedBy?: string;
  readonly replaces: readonly string[];
}

/** The links that markdown does not know: those in the frontmatter, and Hugo's `ref`s. */
export function readDeclared(declared: Declared, text: string, folder: string): Statement[] {
  const named = (name: string): Target => {
    const number = /^(?:ADR|RFC)[-_ ]?#?(\d{1,5})$/i.exec(name)?.[1];
    if (number) return { kind: "record", number: Number(number) };
    return { ...memoryAt(name, folder), name: name.replace(/^\/|\/$|\.md$/gi, "") };
  };
  const refs = text.includes("{{") ? findLinks(text).filter(({ style }) => style === "hugo") : [];
  return [
    ...[...findLinks(declared.description), ...refs].map(({ target }) => ({
      relation: "links_to",
      to: named(target),
    })),
    ...declared.replaces.map((name) => ({ relation: "supersedes", to: named(name) })),
    ...(declared.replacedBy ? [{ from: named(declared.replacedBy), relation: "supersedes" }] : []),
  ];
}

function stateCitation({ target, at, relation }: Cited, { text, section }: Block): Statement {
  const before = text.slice(Math.max(0, at - 100), at).replaceAll("\n", " ");
  const cue = target.kind === "reference" ? null : (CUE.exec(before) ?? CUE.exec(section));
  if (!cue) return { relation, to: target };

  const [, , amends, ending = "", between = ""] = cue;
  const stated = amends ? "amends" : "supersedes";
  const isPassive = /^ (?:(?:\S+ ){0,2}by|with|in)\b/i.test(between);
  if (ending.toLowerCase() === "ed" && isPassive) return { from: target, relation: stated };
  // "Replace the load balancer as in [x]" is about something else.
  return between.trim().split(/\s+/).length <= 3
    ? { relation: stated, to: target }
    : { relation, to: target };
}

function targetOfLink(href: string, folder: string): Target | undefined {
  const [, repository, number] = ON_A_FORGE.exec(href) ?? [];
  if (repository) return { kind: "reference", name: `${repository}#${number}`, url: href };

  const file = decode(href.replace(/[?#].*/, ""));
  const isAbsolute = /^[a-z][a-z\d+.-]*:/i.test(file);
  if (file === "" || (isAbsolute && !/\.md$/i.test(file))) return undefined;
  // A note that was copied out of a repository still links to its neighbours by their old address.
  const name = path.posix.basename(file).replace(/\.md$/i, "");
  if (!isAbsolute) return { ...memoryAt(file, folder), name };
  return /\d|-.*-/.test(name) ? { kind: "memory", keys: [], name } : undefined;
}

function memoryAt(file: string, folder: string): Target & { kind: "memory" } {
  const key = file.replace(/\.md$/i, "");
  return { kind: "memory", keys: [path.posix.join(folder, key), key.replace(/^\//, "")] };
}

function decode(href: string): string {
  try {
    return decodeURIComponent(href);
  } catch {
    return href;
  }
}
