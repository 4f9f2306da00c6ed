export const EXIT = { refused: 1, usage: 2, contested: 3 } as const;

/** The command cannot be done. The message names the cause and the fix. */
export class CliError extends Error {
  override readonly name: string = "CliError";
}

/** The command line is at fault. */
export class UsageError extends CliError {
  override readonly name = "UsageError";
}
