import type * as z from "zod";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

/**
 * The least that a caller needs where the Hall asks for tokens: nothing, a seat by invite at the
 * Table that the call names, a token, or the owner's token.
 */
export type Access = "open" | "guest" | "member" | "owner";

/** Everything that the doors need to know about an operation. Safe to import in the browser. */
export interface Operation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> {
  readonly name: string;
  readonly description: string;
  readonly method: Method;
  /** `{field}` takes one segment into that input field, and `{field*}` the rest of the path. */
  readonly path: string;
  /** Fields outside the path travel in the query for GET and DELETE, else in the body. */
  readonly input: Input;
  /** An undefined result is a 204. For a stream, this describes one item. */
  readonly output: Output;
  /** The status of a success; 200 unless given. */
  readonly status?: 201 | 202;
  readonly access: Access;
  /**
   * How a token that reaches only some rooms is kept to them, where the input has no required
   * `room`. `filtered`: the handler shows only what `caller.grant` reaches. `session`: the input's
   * `id` names one. `roomless`: it touches no room. With neither this nor `roomOf`, it is refused.
   */
  readonly scope?: "filtered" | "session" | "roomless";
  /** The room that the call is about, where its input names it by another field than `room`. */
  roomOf?(input: z.output<Input>): string | undefined;
  /** `files` is a write to memory or the plan, which presence counts as a mutation. */
  readonly mutates: false | "state" | "files";
  /** A program's call on an agent's behalf: it is no sighting, renews no claim and takes no notices. */
  readonly passive?: true;
  /** What it changes is only a sighting, so its answer does not wait for the disk. */
  readonly mayLose?: true;
  /** Answers with server-sent events until the caller leaves. */
  readonly streams?: true;
  /** The body is signed by its sender: it reaches the handler unparsed, as `caller.raw`. */
  readonly signedBody?: true;
  /** An archive of any size is the answer, or is the body. With the latter, input is in the query. */
  readonly archive?: "download" | "upload";
  /** The handle that the call acts as, where its input names one. */
  actor?(input: z.output<Input>): string | undefined;
  /** The answer to `?format=text`. */
  asText?(output: z.output<Output>): string;
}

export type InputOf<Op extends Operation> = z.input<Op["input"]>;
export type ParsedInputOf<Op extends Operation> = z.output<Op["input"]>;
export type OutputOf<Op extends Operation> = z.output<Op["output"]>;

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

export const ARCHIVE_TYPE = "application/gzip";
