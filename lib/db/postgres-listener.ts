import pg from "pg";

const RECONNECT_MS = 500;

/** LISTEN on a connection of its own, which comes back by itself after a loss. */
export class PostgresListener {
  private client?: pg.Client;
  private retry?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly url: string,
    private readonly channel: string,
    private readonly onSignal: () => void,
  ) {}

  async connect(): Promise<void> {
    const client = new pg.Client({ connectionString: this.url, keepAlive: true });
    this.client = client;
    client.on("notification", this.onSignal);
    client.on("error", () => this.reconnectLater());
    await client.connect();
    await client.query(`LISTEN ${pg.escapeIdentifier(this.channel)}`);
    // Whatever was sent while nobody listened is lost, so assume that something was.
    this.onSignal();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retry);
    await this.client?.end();
  }

  private reconnectLater(): void {
    if (this.isClosed) return;
    clearTimeout(this.retry);
    this.retry = setTimeout(() => {
      void this.client?.end();
      this.connect().catch(() => this.reconnectLater());
    }, RECONNECT_MS);
  }
}
