import os from "node:os";
import type { Paths } from "./paths";
import { readServerRecord } from "./server-record";
import type { Settings } from "./settings";

/** Bridges for containers and virtual machines, which no other device can reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vboxnet|bridge)/i;

/** The address to give to others, with no slash at its end. */
export async function publicUrl({
  settings: { server },
  paths,
}: {
  settings: Settings;
  paths: Paths;
}): Promise<string> {
  if (server.public_url) return server.public_url.replace(/\/+$/, "");
  const own = (await readServerRecord(paths.data))?.url ?? `http://${server.host}:${server.port}`;
  const onNetwork = listensEverywhere(server.host) && findNetworkAddress();
  return onNetwork ? own.replace(/\/\/.*:/, `//${onNetwork}:`) : own;
}

export function listensEverywhere(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** Read each time, because a laptop changes networks. */
function findNetworkAddress(): string | undefined {
  return Object.entries(os.networkInterfaces())
    .filter(([name]) => !VIRTUAL_INTERFACE.test(name))
    .flatMap(([, addresses]) => addresses ?? [])
    .find(({ family, internal, address }) => {
      return family === "IPv4" && !internal && !address.startsWith("169.254.");
    })?.address;
}
