import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Settings } from "@/lib/config/settings";
import { StartError } from "@/lib/errors/start-error";
import { errorCode, errorMessage } from "@/lib/errors/system-error";
import { listensEverywhere } from "@/lib/runtime/public-url";

/** Resolves to the address on this machine, whose port the system picks if the setting is 0. */
export async function listen(server: Server, { host, port }: Settings["server"]): Promise<string> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    throw new StartError(
      errorCode(error) === "EADDRINUSE"
        ? `Port ${port} is in use. Stop what is using it, or set PORT to another.`
        : `The Hall cannot listen on ${host}:${port}: ${errorMessage(error)}`,
    );
  }
  const name = listensEverywhere(host) ? "127.0.0.1" : host;
  return `http://${isIPv6(name) ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
}
