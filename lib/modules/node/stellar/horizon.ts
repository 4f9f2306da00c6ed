import * as z from "zod";
import { HallError } from "@/lib/platform/errors/hall-error";
import { clip, oneLine } from "@/lib/platform/text/one-line";

const READ_TIMEOUT_MS = 15_000;
/** A little over the 30 s after which Horizon itself answers 504. */
const SUBMIT_TIMEOUT_MS = 35_000;

const MAX_TITLE_LENGTH = 100;

const accountSchema = z.object({
  sequence: z.string().regex(/^\d+$/),
  balances: z.array(
    z.object({
      balance: z.string(),
      asset_type: z.string(),
      asset_code: z.string().optional(),
      asset_issuer: z.string().optional(),
      liquidity_pool_id: z.string().optional(),
    }),
  ),
});

const transactionSchema = z.object({
  hash: z.string(),
  successful: z.boolean(),
  ledger: z.int(),
  created_at: z.iso.datetime({ offset: true }),
  source_account: z.string(),
  memo_type: z.string(),
  /** In base64, for a hash. */
  memo: z.string().optional(),
});

const problemSchema = z.object({
  status: z.int(),
  title: z.string().optional(),
  extras: z
    .object({ result_codes: z.object({ transaction: z.string() }) })
    .optional()
    .catch(undefined),
});

const rootSchema = z.object({ history_elder_ledger: z.int() });

/** Not found, and Horizon's "before history". */
const LACKING = [404, 410];

export type LedgerAccount = z.infer<typeof accountSchema>;
export type LedgerTransaction = z.infer<typeof transactionSchema>;

/**
 * `refused` is the network's word, and `declined` that of a Horizon which did not pass it on.
 * `unknown` is a timeout, a lost connection or any answer that does not settle the matter.
 */
export type Submission =
  | { readonly type: "applied"; readonly transaction: LedgerTransaction }
  | { readonly type: "refused"; readonly code: string }
  | { readonly type: "declined"; readonly error: HallError; readonly isMalformed: boolean }
  | { readonly type: "unknown" };

interface Answer {
  readonly status: number;
  readonly body: unknown;
}

/** Four of Horizon's routes. The SDK's own client could not be stopped when the Hall closes. */
export class Horizon {
  constructor(
    private readonly url: string,
    private readonly closing: AbortSignal,
  ) {}

  findAccount(account: string): Promise<LedgerAccount | undefined> {
    return this.read(`accounts/${account}`, accountSchema);
  }

  findTransaction(hash: string): Promise<LedgerTransaction | undefined> {
    return this.read(`transactions/${hash}`, transactionSchema);
  }

  /** The oldest ledger whose transactions this Horizon still has, if it says. */
  async findOldestLedger(): Promise<number | undefined> {
    const answer = await this.send("", READ_TIMEOUT_MS);
    return rootSchema.safeParse(answer?.body).data?.history_elder_ledger;
  }

  async submit(envelope: string): Promise<Submission> {
    const body = new URLSearchParams({ tx: envelope });
    const answer = await this.send("transactions", SUBMIT_TIMEOUT_MS, { method: "POST", body });

    const transaction = transactionSchema.safeParse(answer?.body).data;
    if (transaction) return { type: "applied", transaction };
    if (!answer || answer.status < 300 || answer.status === 408 || answer.status >= 500) {
      return { type: "unknown" };
    }

    const problem = problemSchema.safeParse(answer.body).data;
    const code = problem?.extras?.result_codes.transaction;
    if (code) return { type: "refused", code };

    const title = problem?.title ? `, ${clip(oneLine(problem.title), MAX_TITLE_LENGTH)}` : "";
    const error = new HallError(
      answer.status === 429 ? "unavailable" : "conflict",
      `The Horizon at ${this.host} would not take the transaction (status ${answer.status}${title}). ${adviceOn(answer.status)}`,
      { code: "horizon_refused" },
    );
    return { type: "declined", error, isMalformed: problem?.status === 400 };
  }

  private async read<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const answer = await this.send(path, READ_TIMEOUT_MS);
    if (!answer) throw this.unavailable("cannot be reached");

    const found = schema.safeParse(answer.body).data;
    if (found) return found;
    // Any web server can answer 404, but only Horizon's own says that the ledger lacks something.
    if (LACKING.includes(problemSchema.safeParse(answer.body).data?.status ?? 0)) return undefined;
    throw this.unavailable(`gave an answer that cannot be used (status ${answer.status})`);
  }

  private async send(path: string, ms: number, init?: RequestInit): Promise<Answer | undefined> {
    const url = new URL(this.url);
    url.pathname = `${url.pathname.replace(/\/+$/, "")}/${path}`;
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), ms);
    try {
      const signal = AbortSignal.any([this.closing, timeout.signal]);
      const response = await fetch(url, { ...init, redirect: "manual", signal });
      return { status: response.status, body: await response.json().catch(() => undefined) };
    } catch {
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Errors name the host alone, because a provider's address may hold an API key. */
  private get host(): string {
    return new URL(this.url).host;
  }

  private unavailable(what: string): HallError {
    return new HallError(
      "unavailable",
      `The Horizon at ${this.host} ${what}. Check stellar.horizon_url, or try again later.`,
      { code: "horizon_unavailable" },
    );
  }
}

function adviceOn(status: number): string {
  return status === 429
    ? "It is limiting calls, so try again later."
    : "Set stellar.horizon_url to one that takes transactions from you.";
}
