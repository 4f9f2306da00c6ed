import { postgresUrlOf } from "@/lib/platform/config/settings";
import type { Hall } from "./hall";

/** Where the Hall keeps its data and where it sends notes, each with the setting that decided it. */
export function describeInUse(hall: Hall): { database: string; model: string } {
  return { database: describeDatabase(hall), model: describeModel(hall) };
}

function describeDatabase({ settings, sources }: Hall): string {
  const url = postgresUrlOf(settings);
  const name = url ? `PostgreSQL at ${new URL(url).host}${new URL(url).pathname}` : "embedded";
  return `${name} ${from(sources["database.url"])}`;
}

/** Names the host alone, because a provider's address may hold a key. */
function describeModel({ settings: { llm }, sources }: Hall): string {
  if (!llm.enabled) return `off ${from(sources["llm.enabled"])}`;
  if (!llm.base_url || !llm.model) return "none";
  const decidedBy = from(sources["llm.base_url"], sources["llm.model"], sources["llm.api_key"]);
  return `${llm.model} at ${new URL(llm.base_url).host} ${decidedBy}`;
}

function from(...sources: (string | undefined)[]): string {
  const names = [...new Set(sources.filter(Boolean))];
  return names.length > 0 ? `(from ${names.join(", ")})` : "(the default)";
}
