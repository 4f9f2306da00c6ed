import type { Bus } from "@/lib/platform/bus/bus";
import type { Paths } from "@/lib/platform/config/paths";
import type { Settings } from "@/lib/platform/config/settings";
import type { Database } from "@/lib/platform/db/database";
import type { Downtime } from "@/lib/platform/jobs/downtime";
import type { Pacer } from "@/lib/platform/jobs/pacer";
import type { Logger } from "@/lib/platform/log/logger";

/** What every module is given. A module's own context adds its services, and those that it uses. */
export interface Context {
  readonly db: Database;
  readonly bus: Bus;
  readonly logger: Logger;
  /** `mycelium config apply` replaces its sections, so read a setting at the time of use. */
  readonly settings: Settings;
  readonly paths: Paths;
  /** Fires when the Hall starts to close; waits and streams end on it. */
  readonly closing: AbortSignal;
  readonly pacer: Pacer;
  readonly downtime: Downtime;
}
