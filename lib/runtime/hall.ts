import { setMaxListeners } from "node:events";
import { AccessService } from "@/lib/auth/service";
import type { Bus } from "@/lib/bus/bus";
import { followConfig } from "@/lib/config/apply-settings";
import type { Paths } from "@/lib/config/paths";
import type { Settings } from "@/lib/config/settings";
import type { Database } from "@/lib/db/database";
import { GraphService } from "@/lib/graph/service";
import type { Logger } from "@/lib/log/logger";
import { MemoryService } from "@/lib/memory/service";
import { LanguageModel } from "@/lib/model/language-model";
import { NegotiationService } from "@/lib/negotiation/service";
import { ClaimRenewer } from "@/lib/presence/claim-renewer";
import { PresenceService } from "@/lib/presence/service";
import { SearchService } from "@/lib/search/service";
import { Pacer } from "./pacer";
import type { Service } from "./service";
import { Sweeper } from "./sweeper";

export interface Foundation {
  readonly paths: Paths;
  readonly db: Database;
  readonly bus: Bus;
  readonly logger: Logger;
  readonly readSettings: () => Settings;
}

/** One running Hall: what every handler is given. */
export class Hall {
  readonly paths: Paths;
  readonly db: Database;
  readonly bus: Bus;
  readonly logger: Logger;
  readonly readSettings: () => Settings;
  /** Replaced by `mycelium config apply`, so read it at the time of use. */
  settings: Settings;
  /** Closes this Hall, runs `work`, and opens a new one in its place. Only a server can. */
  whileClosed?: <T>(work: () => Promise<T>) => Promise<T>;

  readonly access: AccessService;
  readonly pacer: Pacer;
  readonly model: LanguageModel;
  readonly search: SearchService;
  readonly memory: MemoryService;
  readonly graph: GraphService;
  readonly negotiation: NegotiationService;
  readonly presence: PresenceService;
  readonly claimRenewer: ClaimRenewer;

  private readonly services: readonly Service[];
  private readonly shutdown = new AbortController();

  constructor(foundation: Foundation) {
    this.paths = foundation.paths;
    this.db = foundation.db;
    this.bus = foundation.bus;
    this.logger = foundation.logger;
    this.readSettings = foundation.readSettings;
    this.settings = foundation.readSettings();
    // Every request under way listens to it.
    setMaxListeners(0, this.closing);

    this.access = new AccessService(this);
    this.pacer = new Pacer(this.db.kind === "embedded");
    this.model = new LanguageModel(this);
    this.search = new SearchService(this);
    this.memory = new MemoryService(this);
    this.graph = new GraphService(this);
    this.negotiation = new NegotiationService(this);
    this.presence = new PresenceService(this);
    this.claimRenewer = new ClaimRenewer(this);
    this.services = [
      this.access,
      this.search,
      this.memory,
      this.graph,
      this.negotiation,
      this.presence,
      this.claimRenewer,
      new Sweeper(this),
    ];
  }

  /** Fires when the Hall starts to close; waits and streams end on it. */
  get closing(): AbortSignal {
    return this.shutdown.signal;
  }

  async start(): Promise<void> {
    await this.bus.start();
    followConfig(this);
    for (const service of this.services) await service.start();
  }

  /** Ends waits and streams, so that the requests under way can finish before `close`. */
  beginClosing(): void {
    this.shutdown.abort();
  }

  async close(): Promise<void> {
    this.beginClosing();
    for (const service of this.services.toReversed()) await service.stop();
    await this.bus.stop();
    await this.db.close();
  }
}
