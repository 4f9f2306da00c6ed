import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { Keypair, Networks, Transaction } from "@stellar/stellar-sdk";

type Answer = readonly [status: number, body: object];

/**
 * What becomes of one submission: `lost` never reaches the ledger and `late` does, and both are
 * answered 504; `cut` reaches it and gets no answer at all. A number is the status of a refusal
 * with no result code. A function runs first, and says which.
 */
export type Mishap = "lost" | "late" | "cut" | `tx_${string}` | number;
type Scene = Mishap | (() => Promise<Mishap | void> | Mishap | void);

const problem = (status: number, type: string, extras?: object): Answer => [
  status,
  { type: `https://stellar.org/horizon-errors/${type}`, title: type, status, detail: type, extras },
];
const NOT_FOUND = problem(404, "not_found");
const TIMEOUT = problem(504, "timeout");
const rejection = (transaction: string) =>
  problem(400, "transaction_failed", { result_codes: { transaction } });

/** A Horizon on loopback, with a ledger that takes only what the real one would. */
export class HorizonStandIn {
  /** The Hall's key. Its account is funded. */
  readonly key = Keypair.random();
  readonly accounts = new Map<string, { sequence: bigint; balance: string }>();
  readonly transactions = new Map<string, Record<string, unknown>>();
  readonly requests: string[] = [];
  /** Every envelope that it was sent, in order. */
  readonly submitted: string[] = [];
  url = "";
  isDown = false;
  /** Transactions in earlier ledgers have been reaped. */
  oldestLedger = 2;
  private scenes: Scene[] = [];
  private ledger = 1000;
  private readonly server = createServer(async (request, response) => {
    const answer = await this.answer(request);
    if (!answer) return response.destroy();
    response.writeHead(answer[0], { "content-type": "application/json" });
    response.end(JSON.stringify(answer[1]));
  });

  get account() {
    return this.key.publicKey();
  }

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    this.fund();
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  /** As on the network, an account's first sequence number comes from the ledger that made it. */
  fund(account = this.account, balance = "10000.0000000") {
    this.accounts.set(account, { sequence: BigInt(++this.ledger) << 32n, balance });
  }

  /** One scene to a submission, and after them the ordinary course. */
  play(...scenes: Scene[]) {
    this.scenes = scenes;
  }

  /** As testnet does from time to time. */
  resetLedger() {
    this.accounts.clear();
    this.transactions.clear();
  }

  /** Puts a transaction through the ledger's checks. */
  apply(envelope: string): Answer {
    let transaction: Transaction;
    try {
      transaction = new Transaction(envelope, Networks.TESTNET);
    } catch {
      return problem(400, "transaction_malformed");
    }
    const { source, sequence, signatures, operations, memo, fee } = transaction;
    const hash = transaction.hash().toString("hex");
    const known = this.transactions.get(hash);
    if (known) return [200, known];

    const account = this.accounts.get(source);
    const isSigned = signatures.some((each) =>
      Keypair.fromPublicKey(source).verify(transaction.hash(), each.signature()),
    );
    if (operations.length === 0) return rejection("tx_missing_operation");
    if (Number(fee) < 100 * operations.length) return rejection("tx_insufficient_fee");
    if (!account) return rejection("tx_no_source_account");
    if (BigInt(sequence) !== account.sequence + 1n) return rejection("tx_bad_seq");
    if (!isSigned) return rejection("tx_bad_auth");
    if (Number(account.balance) <= 1) return rejection("tx_insufficient_balance");

    account.sequence += 1n;
    const record = {
      hash,
      successful: true,
      ledger: ++this.ledger,
      created_at: new Date().toISOString().replace(/\.\d+/, ""),
      source_account: source,
      memo_type: memo.type,
      memo: memo.type === "hash" ? (memo.value as Buffer).toString("base64") : undefined,
    };
    this.transactions.set(hash, record);
    return [200, record];
  }

  private async answer(request: IncomingMessage): Promise<Answer | undefined> {
    this.requests.push(`${request.method} ${request.url}`);
    if (this.isDown) return problem(503, "service_unavailable");

    const [, kind, id = ""] = request.url!.split("/");
    if (request.method === "POST" && kind === "transactions") {
      return this.submit(new URLSearchParams(await text(request)).get("tx") ?? "");
    }
    if (kind === "") return [200, { history_elder_ledger: this.oldestLedger }];

    const transaction = this.transactions.get(id);
    const isKept = Number(transaction?.ledger) >= this.oldestLedger;
    const found = kind === "accounts" ? this.describeAccount(id) : isKept && transaction;
    return found ? [200, found] : NOT_FOUND;
  }

  private async submit(envelope: string): Promise<Answer | undefined> {
    this.submitted.push(envelope);
    const scene = this.scenes.shift();
    const mishap = typeof scene === "function" ? await scene() : scene;
    if (mishap === "lost") return TIMEOUT;
    if (typeof mishap === "number") return problem(mishap, "declined", { envelope_xdr: envelope });
    if (mishap && mishap.startsWith("tx_")) return rejection(mishap);

    const answer = this.apply(envelope);
    if (mishap === "cut") return undefined;
    return mishap === "late" ? TIMEOUT : answer;
  }

  private describeAccount(id: string) {
    const account = this.accounts.get(id);
    return (
      account && {
        account_id: id,
        sequence: String(account.sequence),
        balances: [{ asset_type: "native", balance: account.balance }],
      }
    );
  }
}
