import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { describeInUse } from "@/lib/host";
import { loadWithSources } from "@/lib/platform/config/load-settings";
import { useProxy } from "@/lib/platform/config/proxy";
import { publicUrl } from "@/lib/platform/config/public-url";
import { StartError } from "@/lib/platform/errors/hall-error";
import { captureConsole, createLogger } from "@/lib/platform/log/logger";
import { type RunningServer, serve } from "./serve";

/** This file runs as `.build/server.mjs`. */
const appDir = fileURLToPath(new URL("..", import.meta.url));
const logger = createLogger();

// On a machine with memory to spare, V8 would let the heap reach four times what is in use.
setFlagsFromString("--heap-growing-percent=80");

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
  if (error instanceof StartError) logger.error(`${summary} ${error.message}`, undefined);
  else logger.error(summary, error);
  process.exit(1);
}

// Node would print the error whole, with whatever it carries.
process.on("uncaughtException", (error) => fail("The Hall stopped at a fault of its own.", error));
// Work in the background that fails unheard has lost nothing: what it owed is in the database.
process.on("unhandledRejection", (error) => logger.error("A task failed unattended.", error));
// A log that cannot be written, as on a full disk, is no reason to stop serving.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  // A copy, because Next adds the contents of `.env` files to the process's own.
  const env = { ...process.env };
  const dev = process.argv.includes("--dev");
  const { settings, notices } = loadWithSources(env);
  logger.configure(settings);
  for (const notice of [...notices, await useProxy(env)]) if (notice) logger.warn(notice);
  if (!dev) captureConsole(logger);

  const server = await serve({ appDir, env, logger, dev });
  stopOnSignal(server);
  const { url, hall } = server;
  const { database, model } = describeInUse(hall);
  logger.info(`Database: ${database}. Language model: ${model}.`);
  // In JSON too, a space ends the address for a script that looks for these words.
  logger.announce(`Mycelium Hall is running at ${url} (rooms: ${hall.paths.rooms})`, { url });
  if (hall.access.needsTokens) {
    const address = await publicUrl(hall);
    logger.info(`Sign in at ${address} with what "mycelium token owner" prints.`);
  }
} catch (error) {
  fail("Mycelium Hall did not start.", error);
}
