import { DEMO_HOST } from "@/lib/modules/presence/contract";
import type { Identity, Workplace } from "@/lib/platform/operations/caller";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import type { Client } from "@/lib/transports/client/client";

const PROJECT = "/demo/fieldnotes";

/** Handles reach across rooms, so the prefix keeps these apart from a real `planner`. */
export const HANDLES = {
  planner: "demo-planner",
  backend: "demo-backend",
  frontend: "demo-frontend",
  reviewer: "demo-reviewer",
} as const;

export type Role = keyof typeof HANDLES;

/** Two of them share the main checkout, which is how they come to collide. */
const WORKTREES: Partial<Record<Role, string>> = {
  planner: "/demo/fieldnotes-release",
  reviewer: "/demo/fieldnotes-review",
};

/** One scripted agent, which calls the Hall as a real one would. */
export class Actor {
  readonly handle: string;
  readonly workplace: Workplace;

  constructor(
    role: Role,
    private readonly client: Client,
    private readonly signal?: AbortSignal,
  ) {
    this.handle = HANDLES[role];
    this.workplace = { root: PROJECT, callerRoot: WORKTREES[role] };
  }

  call<Op extends Operation>(
    operation: Op,
    input: InputOf<Op>,
    seatKey?: string,
  ): Promise<OutputOf<Op>> {
    const { handle, workplace, signal } = this;
    const identity: Identity = {
      door: "rest",
      handle,
      workplace,
      host: DEMO_HOST,
      isPerson: false,
    };
    return this.client.call(operation, input, { identity: { ...identity, seatKey }, signal });
  }
}

/** What every scene is played with. */
export interface Stage {
  readonly room: string;
  readonly actor: (role: Role) => Actor;
  /** Leaves time to see what just happened. */
  readonly pause: () => Promise<void>;
}
