import { dataDirOf, type Environment } from "@/lib/config/paths";
import { readServerRecord, type ServerRecord } from "@/lib/runtime/server-record";
import { findOwnerToken } from "../transport/find-token";
import { probeHall } from "./probe-hall";

/** The server running on this data folder. A record's process id may since have gone to another. */
export async function findOwnHall(env: Environment): Promise<ServerRecord | undefined> {
  const record = await readServerRecord(dataDirOf(env));
  const health = record && (await probeHall(record.url, findOwnerToken(env, record.url)));
  return health && health.pid === record.pid ? record : undefined;
}
