import path from "node:path";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { readServerRecords } from "@/lib/platform/config/read-server-records";
import { StartError } from "@/lib/platform/errors/hall-error";

const { existsSync } = process.getBuiltinModule("node:fs");

interface Addresses {
  readonly cli?: { readonly api_url?: unknown };
  readonly server?: { readonly port?: unknown };
}

/**
 * The address that is set, else that of the server running on this data folder, else the port
 * that one would take. It reads the files without their schemas, which the hook cannot wait for.
 */
export async function findHallUrl(env: Environment): Promise<string> {
  if (env.MYCELIUM_API_URL) return checked(env.MYCELIUM_API_URL, "MYCELIUM_API_URL");

  const dataDir = dataDirOf(env);
  const { cli, server } = await readAddresses(path.join(dataDir, "config.toml"));
  if (cli?.api_url) return checked(String(cli.api_url), "cli.api_url");
  const [record] = readServerRecords(dataDir);
  return record?.url ?? `http://127.0.0.1:${Number(server?.port) || 8000}`;
}

async function readAddresses(file: string): Promise<Addresses> {
  if (!existsSync(file)) return {};
  const { readConfigFile } = await import("@/lib/platform/config/config-file");
  return readConfigFile(file);
}

function checked(url: string, setting: string): string {
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return url.replace(/\/+$/, "");
  throw new StartError(`${setting} is "${url}". Write an address such as http://127.0.0.1:8000.`);
}
