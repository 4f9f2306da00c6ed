import * as z from "zod";

// Apart from the error classes, which the edit hook loads: it has no time for zod.
export const errorBodySchema = z.looseObject({
  detail: z.string().describe("The cause, and what to do next."),
  code: z.string().describe("A stable name for the cause."),
});

export type ErrorBody = z.infer<typeof errorBodySchema>;
