import { Mutex } from "async-mutex";
import { percentile } from "../search/metrics";

export interface Figure {
  readonly value: number;
  readonly baseline: number;
  readonly remark?: string;
  readonly profile?: string;
}

/** Resolves to the milliseconds of one or more samples. */
export type Sampler = (turn: number) => Promise<number | number[]>;

export interface Plan {
  readonly blocks: number;
  readonly turns: number;
  /** In each block; 100 unless given. */
  readonly baselineTurns?: number;
  /** Of the samples; the median unless given. */
  readonly share?: number;
  /** How many calls one sample times together; the figure is for one of them. */
  readonly batch?: number;
  /** For work that leaves some for later: resolves once that is done. */
  readonly settle?: () => Promise<void>;
}

export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

const machine = new Mutex();
const BLOCKS_BEFORE_SETTLING = 5;

/** Two versions that are measured together take turns at the machine. */
export function inTurn<T>(work: () => Promise<T>): Promise<T> {
  return machine.runExclusive(work);
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

/**
 * The two take turns in blocks, so that a change in the machine's speed falls on both, and work
 * that the Hall puts off until after an answer still falls on its next one. The first block warms up.
 */
export async function compare(work: Sampler, baseline: Sampler, plan: Plan): Promise<Figure> {
  const values: number[][] = [];
  const baselines: number[][] = [];
  // Such work must not fall on another version, so this one keeps the machine until it is done.
  const inARow = plan.settle ? BLOCKS_BEFORE_SETTLING : 1;
  while (values.length <= plan.blocks) {
    await inTurn(async () => {
      do {
        baselines.push(await sample(baseline, 0, plan.baselineTurns ?? 100));
        values.push(await sample(work, values.length * plan.turns, plan.turns));
      } while (values.length <= plan.blocks && values.length % inARow !== 0);
      await plan.settle?.();
    });
  }
  return {
    value: percentile(values.slice(1).flat(), plan.share ?? 0.5) / (plan.batch ?? 1),
    baseline: median(baselines.slice(1).flat()),
  };
}

async function sample(sampler: Sampler, firstTurn: number, turns: number): Promise<number[]> {
  const samples: (number | number[])[] = [];
  for (let turn = 0; turn < turns; turn++) samples.push(await sampler(firstTurn + turn));
  return samples.flat();
}

/** Calls `work` with each number below `count`, from several clients at once. */
export async function inParallel(
  count: number,
  clients: number,
  work: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const client = async (): Promise<void> => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: clients }, client));
}
