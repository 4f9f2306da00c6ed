import { type Clash, commonLines, mergeEdits, mergeSets } from "@/lib/platform/text/merge";
import { joinFrontmatter, type Parts, splitFrontmatter } from "../format/frontmatter";
import { withoutFinalNewline } from "../format/note";
import { changeYaml, entriesOf } from "../format/yaml-block";

const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)]) |^\s/;

/** Two Halls that each made a note of one key differ in these, and it does not matter. */
const ORIGIN_FIELDS = ["created_by", "created_at"];

/**
 * Both sides' changes to a note since `base`, or since they parted if that is not known. Where they
 * changed the same words or field, both texts are kept, between conflict markers.
 */
export function mergeNotes(base: string | undefined, ours: string, theirs: string): string {
  const settle = (clash: Clash): readonly string[] => {
    const { first, second } = clash;
    const areItems = [...first, ...second].every((line) => line === "" || LIST_ITEM.test(line));
    const areAdditions = clash.base.length === 0 && (base !== undefined || areItems);
    if (!areAdditions) return markConflict(first, second);
    return [...first, ...second.filter((line) => line.trim() === "" || !first.includes(line))];
  };
  const mergeText = (old: string | undefined, one: string, other: string): string => {
    const [first, second] = [withoutFinalNewline(one), withoutFinalNewline(other)];
    const start = old === undefined ? commonLines(first, second) : withoutFinalNewline(old);
    return `${mergeEdits(start, first, second, settle)}\n`;
  };

  const [own, other] = [splitFrontmatter(ours), splitFrontmatter(theirs)];
  if (own.toml !== undefined || other.toml !== undefined) return mergeText(base, ours, theirs);

  const old = splitFrontmatter(base ?? "");
  const { yaml, clashes } = mergeFields(old, own, other);
  const body = mergeText(base && old.body, own.body, other.body);
  const text = clashes.length > 0 ? `${body}\n${clashes.join("\n")}\n` : body;
  return own.header || other.header ? joinFrontmatter(yaml, text) : text;
}

function markConflict(ours: readonly string[], theirs: readonly string[]): string[] {
  return ["<<<<<<< room", ...ours, "=======", ...theirs, ">>>>>>> imported"];
}

/** Markers would break the frontmatter, so a field that clashes stays ours, and both go in the body. */
function mergeFields(old: Parts, own: Parts, other: Parts): { yaml: string; clashes: string[] } {
  const [base, ours, theirs] = [old, own, other].map(({ yaml = "" }) => entriesOf(yaml));
  let yaml = changeYaml(own.yaml ?? "", {});
  const clashes: string[] = [];

  for (const name of new Set([...(base?.keys() ?? []), ...(theirs?.keys() ?? [])])) {
    const [before, mine, given = ""] = [base, ours, theirs].map((entries) => entries?.get(name));
    if (given === (before ?? "") || given === mine) continue;

    const [oldList, ownList, otherList] = [old, own, other].map(({ fields }) => fields.get(name));
    if (mine === undefined) {
      yaml += given;
    } else if (mine === before) {
      yaml = yaml.replace(mine, () => given);
    } else if (Array.isArray(ownList) && Array.isArray(otherList)) {
      yaml = changeYaml(yaml, { [name]: mergeSets([oldList ?? []].flat(), ownList, otherList) });
    } else if (given !== "" && !ORIGIN_FIELDS.includes(name)) {
      clashes.push(...markConflict([mine.trimEnd()], [given.trimEnd()]));
    }
  }
  return { yaml, clashes };
}
