import { createClient } from "@/lib/client/client";
import { getHealth } from "@/lib/health/operations";
import { nodeFetch } from "../transport/node-fetch";
import type { Health } from "../views/describe-search";

const PATIENCE_MS = 10_000;

/** Undefined unless a Hall answers there. One that asks for tokens tells only its owner all. */
export async function probeHall(baseUrl: string, token?: string): Promise<Health | undefined> {
  const client = createClient({ baseUrl, token, fetch: nodeFetch });
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return getHealth.output.parse(await client.call(getHealth, {}, { signal }));
  } catch {
    return undefined;
  }
}
