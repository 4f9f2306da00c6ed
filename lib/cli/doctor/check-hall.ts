import { ApiError } from "@/lib/client/errors";
import { getRoom } from "@/lib/rooms/operations";
import manifest from "@/package.json";
import type { Cli } from "../cli";
import { askHealth } from "../server/probe-hall";
import { quote } from "../terminal/format";
import { findToken } from "../transport/find-token";
import { describeSearch, type Health } from "../views/describe-search";
import { checkAccess } from "./check-access";
import { checkModel } from "./check-model";
import { checkStellar } from "./check-stellar";
import { fail, type Finding, ok, warn } from "./finding";

const RESTART = "mycelium down && mycelium up";

export async function checkHall(cli: Cli): Promise<Finding[]> {
  const { health, outage } = await askHealth(cli.url, findToken(cli.env, cli.url));
  if (outage) {
    return [fail("server", outage, "Bring its database back. The server's log has the cause.")];
  }
  if (!health) {
    const fix = "mycelium up (or set MYCELIUM_API_URL to where it runs)";
    return [fail("server", `No Hall answers at ${cli.url}.`, fix)];
  }
  const access = await checkAccess(cli);
  const findings = [checkServer(cli.url, health), access ?? [], checkSearch(health)].flat();
  if (access?.status === "fail") return findings;
  return [...findings, await checkModel(cli), await checkStellar(cli), await checkRoom(cli)];
}

function checkServer(url: string, { version, database }: Health): Finding {
  const detail = `Version ${version} at ${url}, on the ${database} database.`;
  if (version === manifest.version) return ok("server", detail);
  return warn("server", `${detail} This command is version ${manifest.version}.`, RESTART);
}

function checkSearch(health: Health): Finding {
  const detail = describeSearch(health);
  if (health.embeddings !== "unavailable") return ok("search", detail);
  const fix = `Let it reach the network once, or put the model in MYCELIUM_MODEL_DIR. Then: ${RESTART}`;
  return warn("search", detail, fix);
}

async function checkRoom(cli: Cli): Promise<Finding> {
  const room = cli.roomIfAny;
  if (!room) return warn("room", "None is chosen here.", "mycelium room use NAME");
  try {
    return ok("room", (await cli.client.call(getRoom, { room })).name);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const fix =
      error.status === 403 ? "mycelium room use NAME" : `mycelium room create ${quote(room)}`;
    return fail("room", error.message, fix);
  }
}
