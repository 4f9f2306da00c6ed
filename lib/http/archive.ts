import { ARCHIVE_TYPE, type Download } from "@/lib/backup/operations";

/** Leaving it unread to its end keeps the connection, which still has to carry the refusal. */
export function uploadOf({ body }: Request): AsyncIterable<Uint8Array> | undefined {
  return body?.values({ preventCancel: true });
}

export function archiveResponse(
  { bytes, body }: Download,
  headers: Record<string, string>,
): Response {
  return new Response(body, {
    headers: { ...headers, "content-type": ARCHIVE_TYPE, "content-length": String(bytes) },
  });
}
