import { findProjectHall } from "@/lib/agent-clients/reach/project-hall";
import { errorCode } from "@/lib/platform/errors/system-error";
import { createProgram } from "./program";
import { reportError } from "./report-error";

export async function run(args: readonly string[]): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") throw error;
    process.exit();
  });

  try {
    Object.assign(process.env, findProjectHall(process.env, "."));
    const program = await createProgram(args[0]);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    process.exitCode = reportError(error, args.includes("--json"));
  }
}

/** Loads every command, so that what each runs at its start is in the kept bytecode. */
export async function warmUp(): Promise<void> {
  await createProgram();
}
