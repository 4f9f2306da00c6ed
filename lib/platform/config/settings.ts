import * as z from "zod";

const proxySchema = z.union([
  z.ipv4(),
  z.ipv6(),
  z.literal("loopback"),
  z.union([z.cidrv4(), z.cidrv6()]).refine((range) => !range.endsWith("/0")),
]);

export function listProxies(setting: string): string[] {
  return setting.split(",").map((proxy) => proxy.trim());
}

const proxiesSchema = z
  .string()
  .refine(
    (setting) => listProxies(setting).every((proxy) => proxySchema.safeParse(proxy).success),
    {
      error: 'Give addresses, ranges such as 10.0.0.0/8, or "loopback", with commas between',
    },
  );

const text = z.string().trim().min(1);
const seconds = z.number().positive().max(604_800);
const httpUrl = z.url({ protocol: /^https?$/ });
const flag = z.union([z.boolean(), z.stringbool()], { error: "Give true or false" });

/** As `database.url`, it keeps the Hall on its own database whatever `DATABASE_URL` says. */
export const EMBEDDED = "embedded";

const databaseUrl = z.union([z.url({ protocol: /^postgres(ql)?$/ }), z.literal(EMBEDDED)], {
  error: `Give a postgres:// address, or "${EMBEDDED}"`,
});

export const settingsSchema = z.strictObject({
  server: z
    .strictObject({
      port: z.int().min(0).max(65_535).default(8000),
      host: text.default("127.0.0.1"),
      public_url: httpUrl.optional(),
      auth: z.enum(["auto", "token", "none"]).default("auto"),
      trusted_proxies: proxiesSchema.optional(),
    })
    .prefault({}),
  auth: z.strictObject({ calls_per_minute: z.int().min(0).default(1200) }).prefault({}),
  database: z.strictObject({ url: databaseUrl.optional(), fsync: flag.default(true) }).prefault({}),
  retention: z
    .strictObject({
      message_days: z.number().min(0).max(36_500).default(0),
      log_entries: z.int().min(1000).default(20_000),
      snapshots: z.int().min(0).max(365).default(7),
    })
    .prefault({}),
  embeddings: z
    .strictObject({
      model_dir: text.optional(),
      hub_url: httpUrl.default("https://huggingface.co"),
    })
    .prefault({}),
  memory: z
    .strictObject({
      rescan_s: seconds.default(60),
      history_versions: z.int().min(1).max(1_000_000).default(200),
      deleted_days: z.int().min(1).max(36_500).default(365),
    })
    .prefault({}),
  plan: z.strictObject({ claim_ttl_s: seconds.default(1800) }).prefault({}),
  negotiation: z
    .strictObject({
      n_steps: z.int().min(1).max(200).default(20),
      round_timeout_s: seconds.default(300),
      join_window_s: seconds.default(60),
      join_extension_s: z.number().min(0).max(604_800).default(30),
      join_max_s: seconds.default(180),
    })
    .prefault({}),
  talk: z
    .strictObject({
      rounds: z.int().min(0).max(2).default(2),
      wait_s: z.number().min(0).max(604_800).default(45),
      pause_s: z.number().min(0).max(60).default(0.8),
    })
    .prefault({}),
  llm: z
    .strictObject({
      enabled: flag.default(true),
      base_url: httpUrl.optional(),
      model: text.optional(),
      api_key: text.optional(),
      timeout_s: seconds.default(20),
      max_tokens: z.int().min(16).max(1_000_000).default(2000),
      daily_tokens: z.int().min(0).default(500_000),
    })
    .prefault({}),
  inbox: z.strictObject({ person_names: text.optional() }).prefault({}),
  presence: z.strictObject({ ttl_s: seconds.default(120) }).prefault({}),
  wake: z
    .strictObject({ per_hour: z.int().min(0).default(20), in_a_row: z.int().min(1).default(8) })
    .prefault({}),
  github: z.strictObject({ webhook_secret: text.optional() }).prefault({}),
  stellar: z
    .strictObject({
      secret_key: text
        .regex(/^S[A-Z2-7]{55}$/, "It must be a Stellar secret key: S and 55 more characters")
        .optional(),
      horizon_url: httpUrl.default("https://horizon-testnet.stellar.org"),
      network_passphrase: text.default("Test SDF Network ; September 2015"),
    })
    .prefault({}),
  log: z
    .strictObject({
      level: z.enum(["debug", "info", "warn", "error"]).default("info"),
      format: z.enum(["auto", "json", "text"]).default("auto"),
    })
    .prefault({}),
  cli: z.strictObject({ api_url: httpUrl.optional() }).prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;

export interface Setting {
  /** As written in `config.toml` and on the command line: `section.name`. */
  readonly key: string;
  readonly section: keyof Settings;
  readonly name: string;
  readonly variable: string;
  /** A name that other programs read too, so it may have been set for one of them. */
  readonly sharedVariable?: string;
  readonly schema: z.ZodType;
  readonly isSecret: boolean;
}

/** The rest are `MYCELIUM_<SECTION>_<NAME>`. */
const SHORT_VARIABLES: Readonly<Record<string, string>> = {
  "server.port": "MYCELIUM_PORT",
  "server.host": "MYCELIUM_HOST",
  "server.public_url": "MYCELIUM_PUBLIC_URL",
  "server.trusted_proxies": "MYCELIUM_TRUSTED_PROXIES",
  "server.auth": "MYCELIUM_AUTH",
  "embeddings.model_dir": "MYCELIUM_MODEL_DIR",
  "cli.api_url": "MYCELIUM_API_URL",
};

const SHARED_VARIABLES: Readonly<Record<string, string>> = {
  "server.port": "PORT",
  "database.url": "DATABASE_URL",
  "embeddings.hub_url": "HF_ENDPOINT",
  "llm.base_url": "LLM_BASE_URL",
  "llm.model": "LLM_MODEL",
  "llm.api_key": "LLM_API_KEY",
};

const SECRETS = new Set([
  "database.url",
  "llm.api_key",
  "github.webhook_secret",
  "stellar.secret_key",
]);

export const SETTINGS: readonly Setting[] = Object.entries(settingsSchema.shape).flatMap(
  ([section, fields]) =>
    Object.entries<z.ZodType>(fields.unwrap().shape).map(([name, schema]) => {
      const key = `${section}.${name}`;
      return {
        key,
        section: section as keyof Settings,
        name,
        variable: SHORT_VARIABLES[key] ?? `MYCELIUM_${section}_${name}`.toUpperCase(),
        sharedVariable: SHARED_VARIABLES[key],
        schema,
        isSecret: SECRETS.has(key),
      };
    }),
);

export function valueOf(settings: Settings, setting: Setting): string | number | undefined {
  const section: Record<string, string | number | boolean | undefined> = settings[setting.section];
  const value = section[setting.name];
  return typeof value === "boolean" ? String(value) : value;
}

export function holdsSecret(settings: Settings, setting: Setting): boolean {
  const value = valueOf(settings, setting);
  return setting.isSecret && value !== undefined && value !== EMBEDDED;
}

/** Undefined for the embedded database. */
export function postgresUrlOf({ database }: Settings): string | undefined {
  return database.url === EMBEDDED ? undefined : database.url;
}

/** Every setting by its key, with secrets hidden. */
export function showSettings(settings: Settings): Record<string, string | number | null> {
  return Object.fromEntries(
    SETTINGS.map((setting) => {
      const value = valueOf(settings, setting) ?? null;
      return [setting.key, holdsSecret(settings, setting) ? "(hidden)" : value];
    }),
  );
}
