import { fileURLToPath } from "node:url";
import { StartError } from "@/lib/errors/start-error";
import { terminalLogger as logger } from "@/lib/runtime/logger";
import { type RunningServer, serve } from "./serve";

/** This file runs as `.build/server.mjs`. */
const appDir = fileURLToPath(new URL("..", import.meta.url));

function stopOnSignal(server: RunningServer): void {
  // One Ctrl-C arrives twice under npm: from the terminal, and forwarded.
  let stopping: Promise<void> | undefined;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      stopping ??= server.stop().then(
        () => process.exit(0),
        (error) => fail("The Hall did not stop cleanly.", error),
      );
    });
  }
}

function fail(summary: string, error: unknown): never {
  if (error instanceof StartError) console.error(`${summary} ${error.message}`);
  else logger.error(summary, error);
  process.exit(1);
}

try {
  // A copy, because Next adds the contents of `.env` files to the process's own.
  const env = { ...process.env };
  const server = await serve({ appDir, env, logger, dev: process.argv.includes("--dev") });
  stopOnSignal(server);
  logger.info(`Mycelium Hall is running at ${server.url}`);
  logger.info(`Rooms are in ${server.hall.paths.rooms}`);
} catch (error) {
  fail("Mycelium Hall did not start.", error);
}
