import { sweepInbox } from "@/lib/modules/inbox";
import { sweepClaims } from "@/lib/modules/plan";
import { sweepProjects } from "@/lib/modules/presence";
import { eraseVaults } from "@/lib/modules/sessions";
import { sweepSleepers } from "@/lib/modules/waking";
import { BackgroundJob, type Service } from "@/lib/platform/jobs/background-job";
import type { Hall } from "./hall";
import { applyRetention } from "./retention";

const SWEEP_EVERY_MS = 60_000;
/** Without fresh statistics, the planner sorts a whole room to list the newest few of anything. */
const VACUUM_EVERY_ENTRIES = 300;
const FIRST_VACUUM_MS = 1000;

/** Deletes what has expired, which reads already leave out, and keeps the database in shape. */
export class Sweeper implements Service {
  private readonly sweeps: BackgroundJob;
  private readonly vacuums: BackgroundJob;

  constructor(private readonly hall: Hall) {
    this.sweeps = new BackgroundJob(
      () => sweep(hall).finally(() => this.sweeps.runAfter(SWEEP_EVERY_MS)),
      (error) => hall.logger.error("Expired records could not be swept.", error),
    );
    this.vacuums = new BackgroundJob(
      () => hall.db.vacuum(),
      (error) => hall.logger.error("The database could not be vacuumed.", error),
    );
  }

  async start(): Promise<void> {
    this.sweeps.runAfter(SWEEP_EVERY_MS);
    this.vacuums.runAfter(FIRST_VACUUM_MS);
    this.hall.bus.subscribe({}, ({ id }) => {
      if (id % VACUUM_EVERY_ENTRIES === 0) this.vacuums.runAfter(0);
    });
  }

  async stop(): Promise<void> {
    await Promise.all([this.sweeps.stop(), this.vacuums.stop()]);
  }
}

export async function sweep(hall: Hall): Promise<void> {
  await hall.downtime.settle();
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
  await sweepInbox(hall);
  await sweepProjects(hall);
  await applyRetention(hall);
  await sweepSleepers(hall);
  await hall.db.vacuum();
}
