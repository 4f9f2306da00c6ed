import type { getHealth } from "@/lib/host/contract";
import type { OutputOf } from "@/lib/platform/operations/define";
import { count } from "@/lib/platform/text/format";

export type Health = OutputOf<typeof getHealth>;

export function describeSearch({ embeddings, download, reason, index_pending }: Health): string {
  if (embeddings === "unavailable") {
    return `Search is by keyword only. ${reason ?? "The embedding model could not be loaded."}`;
  }
  if (embeddings === "loading") {
    const share = download?.total && Math.round((100 * download.loaded) / download.total);
    const doing = download ? `downloads (${share}%)` : "loads";
    return `Search is by keyword while the embedding model ${doing}.`;
  }
  return index_pending > 0
    ? `Search by meaning has ${count(index_pending, "note")} still to embed.`
    : "Search works by meaning and by keyword.";
}
