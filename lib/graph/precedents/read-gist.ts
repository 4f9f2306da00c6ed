import { isGeneric } from "../generic-words";
import { isMediatorRecord } from "../rules/mediator-record";
import { readChoices } from "../rules/read-agreement";
import { isHeading, readBlocks } from "../rules/read-blocks";
import { termsOf } from "../terms";

export interface EarlierNote {
  readonly key: string;
  readonly title: string | null;
  readonly body: string;
}

/** A note's parts, each as the stems of its words. */
export interface Gist {
  readonly summary: string;
  /** The key, without its namespace. */
  readonly key: readonly string[];
  readonly keyTelling: readonly string[];
  /** The key and the title. */
  readonly headline: readonly string[];
  readonly opening: readonly string[];
  readonly words: readonly string[];
  /** The words that are written with a capital or a digit, or as code. */
  readonly names: readonly string[];
}

const NAME = /`[^`]+`|(?<=[\p{L},] )\p{Lu}[\p{L}\d]*|\p{L}+[\p{Lu}\d][\p{L}\d]*/gu;
const CONCLUSION = /^(?:decision|outcome|result|why)/i;

export function readGist({ key, title, body }: EarlierNote): Gist {
  const blocks = readBlocks(body);
  const choices = isMediatorRecord(key, body) ? readChoices(blocks) : [];
  const heading = title ?? blocks.find(isHeading)?.text ?? "";
  const name = key.slice(key.indexOf("/") + 1);
  const paragraphs = blocks.filter((block) => !isHeading(block));
  const conclusion = paragraphs.filter(({ section }) => CONCLUSION.test(section));
  const prose = paragraphs.map(({ text }) => text).join("\n");

  const agreed = choices.map(({ issue, chosen }) => `${issue}=${chosen}`).join("; ");
  const weighed = choices.flatMap(({ issue, chosen, rejected }) => [issue, chosen, ...rejected]);
  const told = (conclusion.length > 0 ? conclusion : paragraphs).map(({ text }) => text).join(" ");
  const text = agreed ? weighed.join("\n") : prose;
  return {
    summary: [heading, agreed || told].filter(Boolean).join(": ") || body,
    key: termsOf(name),
    keyTelling: termsOf(
      name
        .split(/[/\s_-]+/)
        .filter((word) => !isGeneric(word))
        .join(" "),
    ),
    headline: termsOf([name, heading, ...choices.map(({ issue }) => issue)].join("\n")),
    opening: termsOf(agreed || (prose.split(/[.!?;]\s|\n/, 1)[0] ?? "")),
    words: termsOf(text),
    names: termsOf(agreed ? text : (prose.match(NAME) ?? []).join(" ")),
  };
}
