import type { Logger } from "./logger";

/** Next and other libraries print whole errors and objects, past the log's format and its rules. */
export function captureConsole(logger: Logger): void {
  console.log = console.info = (...parts: unknown[]) => {
    const words = wordsOf(parts);
    if (!/Running next\.config\S* took/.test(words)) logger.info(words);
  };
  console.warn = (...parts: unknown[]) => logger.warn(wordsOf(parts));
  console.error = (...parts: unknown[]) => {
    const cause = parts.find((part) => typeof part === "object");
    logger.error(wordsOf(parts), cause);
  };
}

function wordsOf(parts: readonly unknown[]): string {
  const words = parts.filter((part) => typeof part === "string").join(" ");
  const [firstLine = ""] = words.trim().split("\n", 1);
  return /\w/.test(firstLine) ? firstLine : "A library reported this.";
}
