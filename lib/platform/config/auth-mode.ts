import { StartError } from "@/lib/platform/errors/hall-error";
import type { Settings } from "./settings";

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** A public URL or a proxy means that a Hall on loopback is reached from elsewhere all the same. */
export function needsTokens({
  auth,
  host,
  public_url,
  trusted_proxies,
}: Settings["server"]): boolean {
  if (auth === "none" && !isLoopback(host)) {
    throw new StartError(
      `MYCELIUM_AUTH is none, which would let anyone who reaches ${host} act as the owner. ` +
        "Unset it, or listen on 127.0.0.1.",
    );
  }
  if (auth !== "auto") return auth === "token";
  const isPublished = public_url !== undefined && !isLoopback(new URL(public_url).hostname);
  return !isLoopback(host) || isPublished || trusted_proxies !== undefined;
}
