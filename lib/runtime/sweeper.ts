import { sweepClaims } from "@/lib/plan/claims";
import { eraseVaults } from "@/lib/table/store/vault";
import { BackgroundJob } from "./background-job";
import type { Hall } from "./hall";
import type { Service } from "./service";

const SWEEP_EVERY_MS = 60_000;

/** Deletes what has expired. Reads already leave it out, so this only frees the space. */
export class Sweeper implements Service {
  private readonly job: BackgroundJob;

  constructor(hall: Hall) {
    this.job = new BackgroundJob(
      () => sweep(hall).finally(() => this.start()),
      (error) => hall.logger.error("Expired records could not be swept.", error),
    );
  }

  async start(): Promise<void> {
    this.job.runAfter(SWEEP_EVERY_MS);
  }

  stop(): Promise<void> {
    return this.job.stop();
  }
}

export async function sweep(hall: Hall): Promise<void> {
  const { prisma } = hall.db;
  const expired = { expiresAt: { lte: new Date() } };
  const lapsed = { lastSeenAt: { lte: new Date(Date.now() - hall.presence.ttlMs) } };

  await prisma.message.deleteMany({ where: expired });
  await prisma.logEntry.deleteMany({ where: expired });
  await prisma.presence.deleteMany({ where: lapsed });
  await prisma.login.deleteMany({ where: expired });
  await prisma.wrongTries.deleteMany({ where: { expire: expired.expiresAt } });
  await eraseVaults(prisma, expired);
  await sweepClaims(hall);
  await hall.db.vacuum();
}
