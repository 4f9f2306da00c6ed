export const PROTOCOL = "mikoriza/0.1-mock";

/** What every node offers, besides its own verbs. */
export const HANDSHAKE_TOOLS: readonly string[] = ["describe_node", "list_capabilities"];

export const NODE_LIMITS = {
  alliances: 100,
  nodesPerAlliance: 500,
  toolsPerNode: 64,
  manifestBytes: 32 * 1024,
} as const;
