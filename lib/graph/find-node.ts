import { HallError } from "@/lib/errors/hall-error";
import { findNearMiss } from "@/lib/text/names";
import type { GraphNode } from "./graph";
import { agentId, conceptId } from "./node-ids";
import type { Graph } from "./room-graph";

const MAX_SUGGESTIONS = 5;

/** The node that someone means by an id, a concept in any form, a key, a handle or a label. */
export function requireNode({ nodes }: Graph, name: string): GraphNode {
  const lower = name.toLowerCase();
  const all = [...nodes.values()];
  const byConcept = name.startsWith("@") ? undefined : nodes.get(conceptId(name));
  const byKey = nodes.get(`memory:${name.replace(/\.md$/i, "")}`);
  const found =
    nodes.get(name) ??
    (name.includes("/") ? (byKey ?? byConcept) : (byConcept ?? byKey)) ??
    nodes.get(agentId(name)) ??
    all.find(
      ({ id, label }) => label.toLowerCase() === lower || id.toLowerCase().endsWith(`/${lower}`),
    );
  if (found) return found;

  const labels = all.map(({ label }) => label);
  const similar = labels.filter((label) => label.toLowerCase().includes(lower));
  const likely = [...new Set([findNearMiss(name, labels) ?? [], similar].flat())];
  const suggestions = likely.slice(0, MAX_SUGGESTIONS);
  const next =
    suggestions.length > 0
      ? `Did you mean ${suggestions.map((label) => `"${label}"`).join(" or ")}?`
      : "A graph query finds concepts by meaning.";
  throw new HallError("not_found", `The graph has nothing called "${name}". ${next}`, {
    code: "concept_not_found",
    did_you_mean: suggestions,
  });
}
