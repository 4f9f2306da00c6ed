const MARK = / \(decision ([0-9a-f]{8})\)/;

/** The short id of the session whose agreement wrote this task. */
export function decisionOf(text: string): string | undefined {
  return MARK.exec(text)?.[1];
}

export function withoutDecision(text: string): string {
  return text.replace(MARK, "");
}
