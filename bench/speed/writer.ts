import { Dice } from "../mediator/dice";

const WORDS = {
  service: "billing login mail upload map chat video calendar search inventory checkout export",
  part: "queue cache schema index gateway worker migration webhook scheduler client parser",
  verb: "dropped delayed duplicated rejected leaked reordered truncated retried locked skipped",
  thing: "invoices sessions uploads receipts tokens orders reports reminders thumbnails refunds",
  cause: "deploy failover upgrade backfill restart rollback outage audit release holiday",
  remedy: "timeout limit alert test lock checksum flag backoff constraint dashboard replica",
};

const FOLDERS = ["decisions", "failed", "context", "notes", "notes"];

/** Seeded text. Its few words make every search term a common one, which is BM25's hard case. */
export class Writer {
  private readonly dice: Dice;

  constructor(seed: number) {
    this.dice = new Dice(seed);
  }

  static key(index: number): string {
    return `${FOLDERS[index % FOLDERS.length]}/note-${index}`;
  }

  note(): string {
    const remedy = `We added a ${this.word("remedy")} to the ${this.word("part")}`;
    return `${this.sentence()} ${remedy} in change ${this.dice.between(1000, 9999)}.`;
  }

  sentence(): string {
    const subject = `The ${this.word("service")} ${this.word("part")}`;
    return `${subject} ${this.word("verb")} some ${this.word("thing")} after the ${this.word("cause")}.`;
  }

  query(): string {
    return `why were ${this.word("service")} ${this.word("thing")} ${this.word("verb")}`;
  }

  private word(kind: keyof typeof WORDS): string {
    const words = WORDS[kind].split(" ");
    return words[this.dice.between(0, words.length - 1)] ?? "";
  }
}
