import { findToken } from "@/lib/agent-clients/reach/find-token";
import { getLogin } from "@/lib/modules/access/contract";
import { probeModel } from "@/lib/modules/llm/contract";
import { getRoom } from "@/lib/modules/rooms/contract";
import { quote } from "@/lib/platform/text/format";
import { ApiError } from "@/lib/transports/client/client";
import manifest from "@/package.json";
import type { Cli } from "../cli";
import { askHealth } from "../server/probe-hall";
import { describeSearch, type Health } from "../views/describe-search";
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
  const findings = [
    checkServer(cli.url, health),
    listInUse(health),
    access ?? [],
    checkSearch(health),
  ].flat();
  if (access?.status === "fail") return findings;
  return [...findings, await checkModel(cli), await checkStellar(cli), await checkRoom(cli)];
}

function checkServer(url: string, { version, database }: Health): Finding {
  const detail = `Version ${version} at ${url}, on the ${database} database.`;
  if (version === manifest.version) return ok("server", detail);
  return warn("server", `${detail} This command is version ${manifest.version}.`, RESTART);
}

/** As the server has them, since this shell's variables may not be those that it started with. */
function listInUse({ in_use }: Health): Finding[] {
  if (!in_use) return [];
  return [ok("in use", `Database: ${in_use.database}. Language model: ${in_use.model}.`)];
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

const ASK = "Set MYCELIUM_TOKEN to one from the owner: mycelium token create --handle NAME";

/** Undefined for a Hall that asks for no token, or is too old to say. */
async function checkAccess(cli: Cli): Promise<Finding | undefined> {
  const login = await cli.unnamedClient.call(getLogin, {}).catch((error: unknown) => {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
  });
  if (!login?.needs_token) return undefined;
  if (login.role === "owner") return ok("token", "The owner's.");

  const { handle, rooms } = login;
  if (handle === cli.handle)
    return ok("token", `${handle}, in ${rooms?.join(", ") ?? "every room"}.`);
  if (handle !== null) {
    const detail = `It acts only as ${handle}, and this command is ${cli.handle}.`;
    return fail("token", detail, "Unset MYCELIUM_AGENT_HANDLE, and leave out -H.");
  }
  if (cli.env.MYCELIUM_TOKEN) return fail("token", "The Hall does not know MYCELIUM_TOKEN.", ASK);
  const fix = `${ASK}. If you are the owner and lost yours: mycelium token owner --replace`;
  return fail("token", "The Hall asks for one, and none is set.", fix);
}

const APPLY = "mycelium config apply";

/** Never a failure, since every stage that would use the model has rules to fall back on. */
async function checkModel(cli: Cli): Promise<Finding> {
  try {
    const { status, detail, spent_today, daily_tokens } = await cli.client.call(probeModel, {});
    if (status === "unset") return ok("model", detail);
    if (status === "failed") {
      return warn("model", detail, `Mend the llm settings (mycelium config show). Then: ${APPLY}`);
    }
    const spent = `${detail} ${spent_today} of today's ${daily_tokens} tokens are spent.`;
    if (spent_today < daily_tokens) return ok("model", spent);
    return warn("model", spent, `Wait for midnight UTC, or raise llm.daily_tokens. Then: ${APPLY}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === "owner_only") return ok("model", "That is for the Hall's owner to check.");
    return warn("model", `It could not be probed. ${error.message}`, "mycelium doctor, in a while");
  }
}
