/** How to run one real client against the scripted model, with nothing but a temporary home. */
export interface Program {
  env(modelUrl: string): Record<string, string>;
  /** The files of a user who has signed in and trusts these folders, from the home folder. */
  home(modelUrl: string, folders: readonly string[]): Record<string, string>;
  headless(prompt: string): string[];
  /** Goes on with the folder's latest conversation. */
  resume(prompt: string): string[];
  terminal(prompt: string): string[];
}

const KEY = "a-dummy-key-for-the-scripted-model";

const claude: Program = {
  env: (modelUrl) => ({
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: KEY,
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  }),
  home: (_, folders) => ({
    ".claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)] },
      projects: Object.fromEntries(folders.map((one) => [one, { hasTrustDialogAccepted: true }])),
    }),
    ".claude/settings.json": JSON.stringify({ enabledMcpjsonServers: ["mycelium"] }),
  }),
  headless: (prompt) => ["claude", "-p", prompt, "--permission-mode", "acceptEdits"],
  resume: (prompt) => [...claude.headless(prompt), "--continue"],
  terminal: (prompt) => ["claude", prompt, "--permission-mode", "acceptEdits"],
};

const codex: Program = {
  env: () => ({ SCRIPTED_KEY: KEY }),
  home: (modelUrl, folders) => ({
    ".codex/config.toml": `model_provider = "scripted"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[features]
daemon_updates = false
plugins = false
remote_plugin = false
apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."${folders[0]}"]
trust_level = "trusted"
`,
  }),
  headless: (prompt) => ["codex", "exec", prompt],
  resume: (prompt) => ["codex", "exec", "resume", "--last", prompt],
  terminal: (prompt) => ["codex", prompt],
};

const gemini: Program = {
  env: (modelUrl) => ({
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_API_KEY: KEY,
    GEMINI_MODEL: "gemini-2.5-pro",
  }),
  home: (_, folders) => ({
    ".gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    ".gemini/trustedFolders.json": JSON.stringify(
      Object.fromEntries(folders.map((folder) => [folder, "TRUST_FOLDER"])),
    ),
  }),
  headless: (prompt) => ["gemini", "--approval-mode", "auto_edit", "-p", prompt],
  resume: (prompt) => [...gemini.headless(prompt), "--resume", "latest"],
  terminal: (prompt) => ["gemini", "--approval-mode", "auto_edit", "-i", prompt],
};

const opencode: Program = {
  env: () => ({
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // It installs its plugin types at each start, and would wait long for a registry.
    npm_config_offline: "true",
  }),
  home: (modelUrl) => ({
    ".config/opencode/opencode.json": JSON.stringify({
      model: "scripted/model",
      share: "disabled",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${modelUrl}/v1`, apiKey: KEY },
          models: { model: {} },
        },
      },
    }),
  }),
  headless: (prompt) => ["opencode", "run", prompt],
  resume: (prompt) => ["opencode", "run", "--continue", prompt],
  terminal: (prompt) => ["opencode", "--prompt", prompt],
};

export const PROGRAMS = { "claude-code": claude, codex, gemini, opencode };

export type Client = keyof typeof PROGRAMS;

/** Those of these clients that this run has installed. */
export function among(...clients: Client[]): Client[] {
  return clients.filter((client) => process.env.CLIENTS?.split(",").includes(client));
}

export const CLIENTS = among("claude-code", "codex", "gemini", "opencode");
