import { printable, printAside } from "./print";

const LOG_EVERY_MS = 2000;
const CLEAR_LINE = "\r\x1b[K";

/** One line that is rewritten on a terminal, and a line now and then anywhere else. */
export class Progress {
  private loggedAt = -Infinity;
  private last = "";

  update(text: string): void {
    if (text === this.last) return;
    if (process.stderr.isTTY) {
      process.stderr.write(CLEAR_LINE + printable(text));
    } else {
      if (performance.now() - this.loggedAt < LOG_EVERY_MS) return;
      this.loggedAt = performance.now();
      // Read after the result, as in an agent's shell, a bare line would pass for the latest news.
      printAside(`progress: ${text}`);
    }
    this.last = text;
  }

  end(): void {
    if (process.stderr.isTTY && this.last) process.stderr.write(CLEAR_LINE);
  }
}
