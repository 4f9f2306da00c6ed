import { accessSync, constants } from "node:fs";
import { APP_DIR } from "@/lib/agent-clients/app-dir";
import { isOnPath } from "@/lib/agent-clients/connect/find-launcher";
import { configFileOf } from "@/lib/platform/config/config-file";
import { loadWithSources } from "@/lib/platform/config/load-settings";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { errorCode, errorMessage } from "@/lib/platform/errors/system-error";
import { quote } from "@/lib/platform/text/format";
import { fail, type Finding, ok, warn } from "./finding";

export function checkInstall(env: Environment): Finding[] {
  return [checkCommand(env), checkSettings(env), checkDataDir(env)];
}

function checkCommand(env: Environment): Finding {
  if (isOnPath(env)) return ok("command", `mycelium is on the PATH, with Node ${process.version}.`);
  return warn("command", "This mycelium is not on the PATH.", `cd ${quote(APP_DIR)} && npm link`);
}

function checkSettings(env: Environment): Finding {
  try {
    const { notices } = loadWithSources(env);
    if (notices.length > 0) {
      return warn("settings", notices.join(" "), "None is needed if that is for another program.");
    }
    return ok("settings", `Valid (${configFileOf(env)} and the environment).`);
  } catch (error) {
    return fail("settings", errorMessage(error), "Correct or remove that setting.");
  }
}

function checkDataDir(env: Environment): Finding {
  const folder = dataDirOf(env);
  try {
    accessSync(folder, constants.R_OK | constants.W_OK);
    return ok("data", folder);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return ok("data", `${folder} will be made at first start.`);
    const fix = "Change its permissions, or set MYCELIUM_DATA_DIR.";
    return fail("data", `${folder} cannot be written (${errorCode(error)}).`, fix);
  }
}
