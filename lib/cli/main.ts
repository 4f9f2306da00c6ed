import { errorCode } from "@/lib/errors/system-error";
import { createProgram } from "./program";
import { reportError } from "./terminal/report-error";

// A reader such as `head` may leave before the output ends.
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") throw error;
  process.exit();
});

const args = process.argv.slice(2);
try {
  const program = await createProgram(args[0]);
  await program.parseAsync(args, { from: "user" });
} catch (error) {
  process.exitCode = reportError(error, args.includes("--json"));
}
