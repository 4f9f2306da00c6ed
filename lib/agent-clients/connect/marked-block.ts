import { parse, stringify } from "smol-toml";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { CliError } from "../errors";
import type { SettingFile } from "./plan-changes";

type Marks = readonly [start: string, end: string];

const MARKDOWN: Marks = ["<!-- mycelium:start -->", "<!-- mycelium:end -->"];
const TOML: Marks = ["# mycelium:start", "# mycelium:end"];

export function markdownBlock(path: string, body: string): SettingFile {
  return markedBlock(path, MARKDOWN, body);
}

/** Edited as text, because a TOML library would drop the user's comments. */
export function tomlBlock(path: string, table: object): SettingFile {
  const block = markedBlock(path, TOML, stringify(table).trim());
  return {
    ...block,
    add(text) {
      const added = block.add(text);
      try {
        parse(added);
      } catch (error) {
        throw new CliError(
          `it is not valid TOML, or defines the mycelium server already. ${errorMessage(error)}`,
        );
      }
      return added;
    },
  };
}

/** A file that is wholly ours. */
export function wholeFile(path: string, content: string): SettingFile {
  return { path, add: () => content, remove: () => "" };
}

function markedBlock(path: string, marks: Marks, body: string): SettingFile {
  const block = [marks[0], body, marks[1]].join("\n");
  return {
    path,
    add(text) {
      const around = splitAround(text, marks);
      if (around) return around.before + block + around.after;
      return text ? `${text}\n${block}\n` : `${block}\n`;
    },
    remove(text) {
      const around = splitAround(text, marks);
      if (!around) return text;
      const after = around.after.replace(/^\n/, "");
      const isOwnLine = after === "" || around.before.endsWith("\n\n");
      return (isOwnLine ? around.before.replace(/\n$/, "") : around.before) + after;
    },
  };
}

function splitAround(
  text: string,
  [start, end]: Marks,
): { before: string; after: string } | undefined {
  const from = text.indexOf(start);
  if (from === -1) return undefined;
  const to = text.indexOf(end, from);
  if (to === -1) throw new CliError(`it has "${start}" with no "${end}" after it.`);
  return { before: text.slice(0, from), after: text.slice(to + end.length) };
}
