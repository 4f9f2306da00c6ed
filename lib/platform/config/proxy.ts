import { isLoopback } from "./auth-mode";
import type { Environment } from "./paths";

/**
 * Most proxies allow a tunnel only to port 443, so plain HTTP is forwarded. Callers have their own
 * limits of time, and a backup may be slower to begin than the library's.
 */
const PROXY_OPTIONS = { proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 };

/**
 * Sends this process's `fetch` through the proxy that the environment names, but for `NO_PROXY` and
 * this machine, which a proxy would take for its own. Resolves to a notice if it cannot be used.
 */
export async function useProxy(env: Environment): Promise<string | undefined> {
  const httpProxy = withScheme(env.http_proxy || env.HTTP_PROXY);
  const httpsProxy = withScheme(env.https_proxy || env.HTTPS_PROXY);
  if (!httpProxy && !httpsProxy) return undefined;

  const { Agent, EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  const noProxy = env.no_proxy || env.NO_PROXY || "";
  try {
    const proxy = new EnvHttpProxyAgent({ ...PROXY_OPTIONS, httpProxy, httpsProxy, noProxy });
    setGlobalDispatcher(
      new Agent().compose((direct) => (request, handler) => {
        const isLocal = isLoopback(new URL(request.origin ?? "").hostname);
        return isLocal ? direct(request, handler) : proxy.dispatch(request, handler);
      }),
    );
    return undefined;
  } catch {
    return "HTTPS_PROXY or HTTP_PROXY is not an address such as http://proxy:3128, so no proxy is used.";
  }
}

/** As curl reads `proxy:3128`. */
function withScheme(address = ""): string {
  return address === "" || address.includes("://") ? address : `http://${address}`;
}
