const HEADING_MARK = /^\s*#{1,6}[ \t]+(?=\S)/;

/** The first line that is not empty, without the mark of a heading. */
export function readTitle(body: string): string | null {
  const line = body.split("\n").find((candidate) => candidate.trim() !== "");
  return line?.replace(HEADING_MARK, "").trim() ?? null;
}

/** Keeps the rest of the file, and a heading a heading. */
export function replaceTitle(body: string, title: string): string {
  const lines = body.split("\n");
  const index = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ""),
  );
  const mark = HEADING_MARK.exec(lines[index] ?? "")?.[0] ?? "";
  return lines.with(index, mark + title.replace(HEADING_MARK, "")).join("\n");
}
