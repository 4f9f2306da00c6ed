import { splitCommas } from "@/lib/platform/text/split-commas";

/** Semicolons, where there are any, leave the commas to the options. */
export function splitOptions(text: string): string[] {
  if (!text.includes(";")) return text.split(/[，、]/).flatMap(splitCommas);
  return text
    .split(";")
    .map((option) => option.trim())
    .filter(Boolean);
}
