import { createClient } from "@/lib/client/client";
import { ApiError } from "@/lib/client/errors";
import { getHealth } from "@/lib/health/operations";
import { nodeFetch } from "../transport/node-fetch";
import type { Health } from "../views/describe-search";

const PATIENCE_MS = 15_000;

/** Neither is set unless a Hall answers. */
export interface HealthAnswer {
  readonly health?: Health;
  /** What a Hall says that is running without its database. */
  readonly outage?: string;
}

/** Undefined unless a working Hall answers there. */
export async function probeHall(baseUrl: string): Promise<Health | undefined> {
  return (await askHealth(baseUrl)).health;
}

/** A Hall that asks for tokens tells only its owner all. */
export async function askHealth(baseUrl: string, token?: string): Promise<HealthAnswer> {
  const client = createClient({ baseUrl, token, fetch: nodeFetch });
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return { health: getHealth.output.parse(await client.call(getHealth, {}, { signal })) };
  } catch (error) {
    const isOutage = error instanceof ApiError && error.code.startsWith("database_");
    return isOutage ? { outage: error.message } : {};
  }
}
