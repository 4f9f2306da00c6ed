import * as z from "zod";

export const precedentSchema = z.object({
  kind: z.enum(["failure", "decision"]),
  key: z.string().describe("The memory that records it."),
  summary: z.string(),
  about: z.array(z.string()).describe("The options, issues or topic that it bears on."),
});

export type Precedent = z.infer<typeof precedentSchema>;

export function describePrecedent({ kind, key, summary, about }: Precedent): string {
  return `${kind === "failure" ? "Failed before" : "Decided before"} (${key}, on ${about.join(", ")}): ${summary}`;
}

export interface Issue {
  readonly name: string;
  /** At least one. */
  readonly options: readonly string[];
}

export interface Choice {
  readonly issue: string;
  readonly option: string;
}
