import { configFileOf, readConfigFile, writeConfigFile } from "@/lib/platform/config/config-file";
import type { HorizonStandIn } from "./horizon-stand-in";

/** Writes the settings for `config apply` to read. They always name the stand-in, on or off. */
export function configureStellar(dataDir: string, horizon: HorizonStandIn, changes: object = {}) {
  const file = configFileOf({ MYCELIUM_DATA_DIR: dataDir });
  const stellar = { secret_key: horizon.key.secret(), ...changes, horizon_url: horizon.url };
  return writeConfigFile(file, { ...readConfigFile(file), stellar });
}
