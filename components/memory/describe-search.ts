import type { Health } from "@/components/hooks/use-health";
import { countOf } from "@/components/ui/wording";

interface SearchState {
  readonly text: string;
  /** How much of the model has arrived, while it downloads. */
  readonly share?: number;
  readonly isWhole?: boolean;
}

export function describeSearch({ embeddings, download, index_pending }: Health): SearchState {
  if (embeddings === "unavailable") return { text: "Search is by keyword only." };
  if (download && download.total > 0) {
    const share = download.loaded / download.total;
    return {
      text: `Downloading the search model: ${Math.floor(share * 100)}%. Keyword search works meanwhile.`,
      share,
    };
  }
  if (embeddings === "loading") {
    return { text: "Loading the search model. Keyword search works meanwhile." };
  }
  if (index_pending > 0) {
    return {
      text: `Indexing ${countOf(index_pending, "memory", "memories")} for search by meaning.`,
    };
  }
  return { text: "Search is by meaning and keyword.", isWhole: true };
}
