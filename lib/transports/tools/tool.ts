import type * as z from "zod";
import type { Identity, Workplace } from "@/lib/platform/operations/caller";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";

/** What a door remembers for a seat between calls. */
export interface SeatNotes {
  readonly key?: string;
  /** That of the tick which the agent last saw, the only one that it may answer unprompted. */
  readonly round?: number;
}

export interface SeatStore {
  read(session: string, handle: string): Promise<SeatNotes>;
  update(session: string, handle: string, notes: SeatNotes): Promise<void>;
}

/** What a door gives the tools: a way to call operations, and what it knows of the caller. */
export interface ToolClient {
  call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    identity: Partial<Identity>,
  ): Promise<OutputOf<Op>>;
  /** Without one, the agent carries its seat key and its round itself. */
  readonly seats?: SeatStore;
  readonly room?: string;
  /** The session that a page shows. */
  readonly session?: string;
  readonly handle?: string;
  readonly workplace?: Workplace;
  /** Where the agent goes by a person's name: the hashes of the notes that it wrote itself. */
  readonly ownWrites?: Pick<Set<string>, "has" | "add">;
}

/** Opens a door for one tool call. The notices that it hears go out with the call's result. */
export type OpenToolClient = (
  onNotice: (notice: string) => void,
) => ToolClient | Promise<ToolClient>;

/** A door, narrowed to the room and the agent of one call. */
export interface ToolContext {
  call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    seatKey?: string,
  ): Promise<OutputOf<Op>>;
  /** Each refuses the call, saying what to pass, if it is not known. */
  room(): Promise<string>;
  handle(): string;
  readonly knownHandle?: string;
  readonly client: ToolClient;
}

export type ToolResult = Record<string, unknown>;

/** A verb for a language model, made of operations. Safe to import in the browser. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  /** `writes` only adds; `overwrites` can replace or end what others made. */
  readonly effect: "reads" | "writes" | "overwrites";
  /** Its result never holds what other agents or people wrote. */
  readonly isOwnText?: true;
  run(context: ToolContext, input: z.output<Input>): Promise<ToolResult>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
