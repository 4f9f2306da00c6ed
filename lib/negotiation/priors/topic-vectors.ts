import type { Hall } from "@/lib/runtime/hall";

const MAX_REMEMBERED = 5000;

/** Compares topics by meaning. A room's topics recur every round, so each is embedded once. */
export class TopicVectors {
  private readonly vectors = new Map<string, ArrayLike<number>>();

  constructor(private readonly hall: Hall) {}

  /** The cosine, or undefined while the embedding model is not ready. */
  async similarity(one: string, other: string): Promise<number | undefined> {
    const [a, b] = [await this.vectorOf(one), await this.vectorOf(other)];
    return a && b && Array.from(a).reduce((sum, x, index) => sum + x * (b[index] ?? 0), 0);
  }

  private async vectorOf(topic: string): Promise<ArrayLike<number> | undefined> {
    const vector = this.vectors.get(topic) ?? (await this.hall.search.embed(topic));
    if (this.vectors.size >= MAX_REMEMBERED) this.vectors.clear();
    if (vector) this.vectors.set(topic, vector);
    return vector;
  }
}
