import type { Hall } from "./hall";
import type { Service } from "./service";

const SWEEP_EVERY_MS = 60_000;

/** Deletes what has expired. Reads already leave it out, so this only frees the space. */
export class Sweeper implements Service {
  private timer?: NodeJS.Timeout;
  private sweeping: Promise<void> = Promise.resolve();

  constructor(private readonly hall: Hall) {}

  async start(): Promise<void> {
    this.timer = setInterval(() => {
      this.sweeping = sweep(this.hall).catch((error) =>
        this.hall.logger.error("Expired records could not be swept.", error),
      );
    }, SWEEP_EVERY_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.timer);
    await this.sweeping;
  }
}

export async function sweep({ db, presence }: Hall): Promise<void> {
  const lapsed = new Date(Date.now() - presence.ttlMs);
  await db.prisma.presence.deleteMany({ where: { lastSeenAt: { lte: lapsed } } });

  const where = { expiresAt: { lte: new Date() } };
  await db.prisma.message.deleteMany({ where });
  await db.prisma.logEntry.deleteMany({ where });
}
