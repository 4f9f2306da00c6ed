import { Socket } from "node:net";
import pg from "pg";
import { errorMessage } from "@/lib/platform/errors/system-error";
import { databaseUnavailable } from "@/lib/platform/errors/to-hall-error";
import type { Logger } from "@/lib/platform/log/logger";
import { FIND_PGVECTOR } from "./postgres-connect";

const RECONNECT_MS = 250;
const CONNECT_TIMEOUT_MS = 10_000;
const POOL_TIMEOUT_MS = 30_000;
const BEAT_MS = 1000;
/** Counted in beats and not timed, so that a pause of this process is not blamed on PostgreSQL. */
const MAX_SILENT_BEATS = 10;

/** Shared by every running server. A restore takes it for itself alone. */
export const SERVING_LOCK = "hashtextextended('serving', 0)";

/** By default PostgreSQL keeps the locks of a machine that has vanished for two hours. */
const NOTICE_A_DEAD_SERVER =
  "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";

/**
 * A server's standing connection, which carries its LISTENs and its locks and shows whether
 * PostgreSQL is there. When it is lost, every connection of the pools is cut too, so that no call
 * waits on a server that will never answer. It comes back by itself.
 */
export class PostgresLink {
  private client?: pg.Client;
  private readonly channels = new Map<string, () => void>();
  private readonly sockets = new Set<Socket>();
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly url: string,
    private readonly logger: Logger,
  ) {}

  async connect(): Promise<void> {
    const client = new pg.Client({
      connectionString: this.url,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      // Its queries are all short, and many callers share it.
      pipeline: true,
      stream: () => this.openSocket(),
    });
    client.on("error", (error) => this.lose(client, errorMessage(error)));
    client.on("notification", ({ channel }) => this.channels.get(channel)?.());
    try {
      await client.connect();
      await client.query(NOTICE_A_DEAD_SERVER);
      await client.query(`SELECT pg_advisory_lock_shared(${SERVING_LOCK})`);
      for (const channel of this.channels.keys()) await listenOn(client, channel);
    } catch (error) {
      this.cutSockets();
      throw error;
    }
    this.client = client;
    this.watch(client);
    // Whatever was sent while nobody listened is lost, so assume that something was.
    for (const onSignal of this.channels.values()) onSignal();
  }

  /** Throws while PostgreSQL is away. */
  requireClient(): pg.Client {
    if (!this.client) throw databaseUnavailable();
    return this.client;
  }

  isCurrent(client: pg.Client): boolean {
    return this.client === client;
  }

  async listen(channel: string, onSignal: () => void): Promise<void> {
    this.channels.set(channel, onSignal);
    await listenOn(this.requireClient(), channel);
    onSignal();
  }

  /** The settings of a pool whose connections share this one's fate. */
  poolConfig(max: number): pg.PoolConfig {
    return {
      connectionString: this.url,
      max,
      connectionTimeoutMillis: POOL_TIMEOUT_MS,
      stream: () => {
        const socket = this.openSocket();
        if (!this.client) process.nextTick(() => socket.destroy());
        return socket;
      },
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- The pool awaits it, though its types say void.
      onConnect: (client) => {
        // A connection in use reports its loss through its next query. Unheard, it ends the process.
        client.on("error", () => {});
        return client.query(`${NOTICE_A_DEAD_SERVER}; ${FIND_PGVECTOR}`);
      },
    };
  }

  lose(client: pg.Client, cause: string): void {
    if (!this.isCurrent(client) || this.isClosed) return;
    this.logger.warn(`PostgreSQL was lost (${cause}). Calls get 503 until it is back.`);
    this.client = undefined;
    this.cutSockets();
    this.reconnectLater();
  }

  /** Lets `goodbye` end the pools politely, unless PostgreSQL does not answer that either. */
  async close(goodbye: () => Promise<unknown>): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    const patience = setTimeout(() => this.cutSockets(), BEAT_MS);
    await Promise.all([goodbye(), this.client?.end()]);
    clearTimeout(patience);
    this.client = undefined;
    this.cutSockets();
  }

  private watch(client: pg.Client): void {
    let silentBeats = 0;
    this.timer = setInterval(() => {
      if (silentBeats >= MAX_SILENT_BEATS) return this.lose(client, "it stopped answering");
      if (silentBeats++ > 0) return;
      client.query("SELECT 1").then(
        () => (silentBeats = 0),
        (error) => this.lose(client, errorMessage(error)),
      );
    }, BEAT_MS).unref();
  }

  private reconnectLater(): void {
    clearTimeout(this.timer);
    if (this.isClosed) return;
    this.timer = setTimeout(() => {
      this.connect().then(
        () => this.logger.info("PostgreSQL is back."),
        () => this.reconnectLater(),
      );
    }, RECONNECT_MS);
  }

  private openSocket(): Socket {
    const socket = new Socket().on("close", () => this.sockets.delete(socket));
    this.sockets.add(socket);
    return socket;
  }

  private cutSockets(): void {
    for (const socket of this.sockets) socket.destroy();
  }
}

async function listenOn(client: pg.Client, channel: string): Promise<void> {
  await client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
}
