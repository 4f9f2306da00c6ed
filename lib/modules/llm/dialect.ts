/** What differs between endpoints that all call themselves compatible. It is learnt by asking. */
export interface Dialect {
  /** OpenAI's reasoning models refuse the older name, and many other servers ignore the newer. */
  readonly capField: "max_tokens" | "max_completion_tokens";
  readonly takesSchema: boolean;
  /** Asked for once a model has thought its whole answer away. */
  readonly effort: (typeof EFFORTS)[number];
}

/** In the order they are tried. The first and the last are not sent. */
const EFFORTS = ["default", "none", "minimal", "low", "unsupported"] as const;

export const USUAL_DIALECT: Dialect = {
  capField: "max_tokens",
  takesSchema: true,
  effort: "default",
};

/** The fields of a request that depend on the dialect. */
export function dialectFields(
  { capField, takesSchema, effort }: Dialect,
  { stage, maxTokens, shape }: { stage: string; maxTokens: number; shape?: object },
): Record<string, unknown> {
  return {
    [capField]: maxTokens,
    ...(takesSchema &&
      shape && {
        response_format: { type: "json_schema", json_schema: { name: stage, schema: shape } },
      }),
    ...(sendsEffort(effort) && { reasoning_effort: effort }),
  };
}

/** What to try after a refusal, if anything. Each step is taken once, so the tries come to an end. */
export function afterRefusal(
  dialect: Dialect,
  reason: string,
  hasSchema: boolean,
): Dialect | undefined {
  const { capField, takesSchema, effort } = dialect;
  if (capField === "max_tokens" && reason.includes("max_completion_tokens")) {
    return { ...dialect, capField: "max_completion_tokens" };
  }
  if (sendsEffort(effort)) {
    const next = /reasoning|effort|think/i.test(reason) && EFFORTS[EFFORTS.indexOf(effort) + 1];
    if (next) return { ...dialect, effort: next };
  }
  // Endpoints word the refusal of a schema in too many ways to tell it from another.
  if (takesSchema && hasSchema) return { ...dialect, takesSchema: false };
  return sendsEffort(effort) ? { ...dialect, effort: "unsupported" } : undefined;
}

/** What to try after a model has spent the cap without a word of answer, if anything. */
export function afterSilence(dialect: Dialect): Dialect | undefined {
  return dialect.effort === "default" ? { ...dialect, effort: "none" } : undefined;
}

function sendsEffort(effort: Dialect["effort"]): boolean {
  return effort !== "default" && effort !== "unsupported";
}
