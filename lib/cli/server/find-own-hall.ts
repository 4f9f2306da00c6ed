import { dataDirOf, type Environment } from "@/lib/config/paths";
import { hasProcess, readServerRecords, type ServerRecord } from "@/lib/config/read-server-records";
import { findOwnerToken } from "../transport/find-token";
import { askHealth } from "./probe-hall";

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
