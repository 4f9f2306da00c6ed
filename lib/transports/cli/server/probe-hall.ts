import { findOwnerToken } from "@/lib/agent-clients/reach/find-token";
import { getHealth } from "@/lib/host/contract";
import { dataDirOf, type Environment } from "@/lib/platform/config/paths";
import {
  hasProcess,
  readServerRecords,
  type ServerRecord,
} from "@/lib/platform/config/read-server-records";
import { ApiError, createClient } from "@/lib/transports/client/client";
import { nodeFetch } from "@/lib/agent-clients/reach/node-fetch";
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

/** A server that runs on this data folder. */
export async function findOwnHall(env: Environment): Promise<ServerRecord | undefined> {
  return (await findOwnHalls(env))[0];
}

/** On PostgreSQL there may be several. */
export async function findOwnHalls(env: Environment): Promise<ServerRecord[]> {
  const records = readServerRecords(dataDirOf(env)).map(({ pid, url }) => ({ pid, url }));
  const areRunning = await Promise.all(records.map((record) => isRunning(env, record)));
  return records.filter((_, at) => areRunning[at]);
}

/** A record's process id may since have gone to another program. */
async function isRunning(env: Environment, record: ServerRecord): Promise<boolean> {
  const { health, outage } = await askHealth(record.url, findOwnerToken(env, record.url));
  // Without its database a Hall cannot tell who its owner is, and so does not name its process.
  return outage ? hasProcess(record) : health?.pid === record.pid;
}
