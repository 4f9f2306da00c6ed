import type { Hall } from "./hall";
import { readServerRecord } from "./server-record";

/** The address to give to others, with no slash at its end. */
export async function publicUrl({ settings: { server }, paths }: Hall): Promise<string> {
  const url = server.public_url ?? (await readServerRecord(paths.data))?.url;
  return (url ?? `http://${server.host}:${server.port}`).replace(/\/+$/, "");
}
