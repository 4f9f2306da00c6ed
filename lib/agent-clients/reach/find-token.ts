import { isLoopback } from "@/lib/platform/config/auth-mode";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import { readServerRecords } from "@/lib/platform/config/read-server-records";
import { readOwnerToken } from "@/lib/platform/crypto/token-format";
import { StartError } from "@/lib/platform/errors/hall-error";

/** The token that is set, else the owner's, which goes only to the Hall on this data folder. */
export function findToken(env: Environment, url: string): string | undefined {
  const given = env.MYCELIUM_TOKEN?.trim();
  if (!given) return findOwnerToken(env, url);
  if (/^[\x21-\x7e]+$/.test(given)) return given;
  throw new StartError("MYCELIUM_TOKEN holds something other than a token. Copy it again.");
}

export function findOwnerToken(env: Environment, url: string): string | undefined {
  const dataDir = dataDirOf(env);
  const token = readOwnerToken(dataDir);
  if (!token) return undefined;
  const isOwn = readServerRecords(dataDir).some((own) =>
    isSameServer(new URL(own.url), new URL(url)),
  );
  return isOwn ? token : undefined;
}

function isSameServer(one: URL, other: URL): boolean {
  const areLocal = isLoopback(one.hostname) && isLoopback(other.hostname);
  return one.origin === other.origin || (areLocal && one.port === other.port);
}
