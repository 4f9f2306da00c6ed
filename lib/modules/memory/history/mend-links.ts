import {
  findLinks,
  followPath,
  type NoteFinder,
  type NoteLink,
  relativePath,
  resolveLink,
  resolveName,
} from "../format/links";
import type { Status } from "../format/status";
import { folderOf, nameOf } from "../key";

export interface Move {
  readonly from: string;
  readonly to: string;
  /** The room's notes, before the move and after it. */
  readonly before: NoteFinder;
  readonly after: NoteFinder;
}

/**
 * A note's text with each link leading, after the move, to the note that it led to before. A link
 * that still does is left as typed. `key` is the note's before the move.
 */
export function mendLinks(text: string, key: string, status: Status, move: Move): string {
  const moved = (old: string): string => (old === move.from ? move.to : old);
  const findLost = (target: string, resolve: typeof resolveLink): string | undefined => {
    const old = resolve(target, key, move.before);
    if (old === undefined) return undefined;
    return resolve(target, moved(key), move.after) === moved(old) ? undefined : moved(old);
  };

  const links = findLinks(text);
  const linked = links.reduceRight((mended, link) => {
    const lostPath = link.style === "markdown" ? findLost(link.target, resolvePath) : undefined;
    const lost = lostPath ?? findLost(link.target, resolveLink);
    if (lost === undefined) return mended;

    const isNameEnough = resolveLink(nameOf(lost), moved(key), move.after) === lost;
    const target = retarget(link, moved(key), lost, isNameEnough);
    const isBracketed = text[link.start - 1] === "<";
    const typed = link.style === "markdown" && !isBracketed ? escapePath(target) : target;
    return mended.slice(0, link.start) + typed + mended.slice(link.end);
  }, text);

  // A status may name a note by its bare key, which is no link.
  const named = [status.replacedBy ?? "", ...status.replaces];
  return named
    .filter((name) => name !== "" && !links.some(({ target }) => target === name))
    .reduce((mended, name) => {
      const lost = findLost(name, resolveName);
      return lost === undefined ? mended : renameInStatus(mended, name, lost);
    }, linked);
}

/** As an editor or a git host follows a link, which is stricter than the Hall. */
function resolvePath(target: string, fromKey: string, find: NoteFinder): string | undefined {
  const path = followPath(
    target.startsWith("/") ? "" : folderOf(fromKey),
    target.replace(/\.md$/i, ""),
  );
  return find(target).find(({ key }) => key === path)?.key;
}

/** In the style of the old target: a bare name, a path from the top or a relative one. */
function retarget(
  { style, target }: NoteLink,
  fromKey: string,
  key: string,
  isNameEnough: boolean,
): string {
  const extension = /\.md$/i.test(target) ? ".md" : "";
  if (target.startsWith("/")) return `/${key}${extension}`;
  if (style === "markdown") return relativePath(fromKey, key) + extension;
  return (isNameEnough && !target.includes("/") ? nameOf(key) : key) + extension;
}

function escapePath(path: string): string {
  return path.replace(/[ %()#?<>]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Only on a line that states a status, or in a list under one: elsewhere the name may be a word. */
function renameInStatus(text: string, name: string, key: string): string {
  const statement = /^.*(?:super[sc]e|replace|obsolete).*(?:\n *- .*)*/gim;
  const literal = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const whole = new RegExp(String.raw`(?<![\p{L}\p{N}/_-])${literal}(?![\p{L}\p{N}/_-])`, "gu");
  return text.replace(statement, (lines) => lines.replace(whole, () => key));
}
