import { formatBytes } from "@/lib/platform/config/limits";
import type { Alliance } from "@/lib/platform/db/generated/client";
import { NODE_LIMITS, PROTOCOL } from "../protocol";

type Context = Pick<Alliance, "id" | "name" | "blurb" | "code">;

const FENCE = "```";

/** Everything that a builder's agent needs, the code included. It must never reach a page's bundle. */
export function builderPrompt(alliance: Context, hallUrl: string): string {
  const pool = `${hallUrl}/api/alliances/${alliance.id}/nodes`;
  return [
    introduce(alliance),
    BUILD,
    OFFER_TOOLS,
    describeHandshake(alliance),
    describeRegistration(alliance, pool),
    describeRefusals(pool),
  ].join("\n\n");
}

function introduce({ id, name, blurb }: Context): string {
  return `# Make this app a node of ${name}

You are working on a web app. Make it a node: a page whose actions another agent can call as tools, while people go on using the same page. Then register it, so that the rest of the alliance can find those tools.

Alliance: ${id}
Protocol: ${PROTOCOL}${blurb && `\nAbout: ${blurb}`}`;
}

const BUILD = `## 1. Build something that works on Stellar

Each tool must do real work against the network. Start with those that read (a balance, a quote, a lookup), and add those that sign or submit afterwards. Leave the interface to people: add no chat window, and take no screen away.

Look up what you need to know about Stellar's protocol, SDKs, APIs, ecosystem or funding on the Raven MCP server, instead of recalling it:

${FENCE}json
{ "mcpServers": { "stellar-raven": { "url": "https://raven.stellar.org/mcp" } } }
${FENCE}

Raven has two tools. With \`search\`, find the operation's id in the family that fits your question (stellarDocs, scout, lumenloop or skills). Then make your calls in a single \`execute\` script. Answers are under \`.data\`, and an empty one does not prove that there is nothing to find.`;

const OFFER_TOOLS = `## 2. Offer its actions as WebMCP tools

Register the tools on every page, through one helper. A browser without WebMCP must get the same app, less the tools. Serve it over HTTPS (localhost will do while you build).

${FENCE}js
export function offerTools(tools) {
  const leaving = new AbortController();
  const registry = document.modelContext ?? navigator.modelContext;
  for (const { run, ...tool } of registry?.registerTool ? tools : []) {
    const execute = async (input) => {
      try {
        return await run(input);
      } catch (error) {
        return { error: { code: "failed", detail: error.message } };
      }
    };
    Promise.resolve(registry.registerTool({ ...tool, execute }, { signal: leaving.signal })).catch(
      (error) => leaving.signal.aborted || console.warn(tool.name, error),
    );
  }
  return () => leaving.abort(); // Call this when the page unmounts.
}
${FENCE}

A tool is \`{ name, description, inputSchema, annotations, run }\`.

- Name it for what it does, as a snake_case verb, and keep that name from one load to the next.
- Give \`inputSchema\` as JSON Schema with a type on every field. The browser does not check input, so check it in \`run\`.
- Have \`run\` call the code that the button calls, in the user's own session, and return JSON. No caller should have to read the DOM.
- Set \`readOnlyHint: true\` in \`annotations\` if it only reads, and \`destructiveHint: true\` if it writes to the chain.`;

function describeHandshake({ id }: Context): string {
  return `## 3. Add the two tools that every node has

\`list_capabilities\` returns \`{ tools: [{ name, description }] }\` for exactly the tools that are registered at that moment. \`describe_node\` returns the manifest. Fill in your own app, purpose, origin and tools:

${FENCE}json
{
  "protocol": "${PROTOCOL}",
  "alliance": "${id}",
  "app": "Your app's name",
  "purpose": "One line on what it is for",
  "origin": "https://your-app.example",
  "tools": ["describe_node", "list_capabilities", "read_balance"],
  "capabilities": [{ "name": "read_balance", "description": "Read an account's balances" }]
}
${FENCE}

\`origin\` is \`location.origin\` of the live app, with no path. \`capabilities\` is optional, and is what lets others search your tools by description. A manifest may have ${NODE_LIMITS.toolsPerNode} tools and ${formatBytes(NODE_LIMITS.manifestBytes)}.`;
}

function describeRegistration({ code }: Context, pool: string): string {
  return `## 4. Register the node

POST \`{ code, manifest, public_key, signature }\` as JSON to ${pool}

\`public_key\` is a Stellar account (G...), which needs no funds. \`signature\` follows SEP-53: take the manifest's RFC 8785 canonical JSON, put "Stellar Signed Message:" and a line feed before it, hash that with SHA-256, sign the hash with Ed25519, and encode the signature in base64.

Save the answer of \`describe_node\` as manifest.json and this script as register.mjs. Then run \`npm install @stellar/stellar-sdk canonicalize\` and \`node register.mjs\`.

${FENCE}js
// register.mjs
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Keypair } from "@stellar/stellar-sdk";
import canonicalize from "canonicalize";

if (!existsSync("node.key")) writeFileSync("node.key", Keypair.random().secret(), { mode: 0o600 });
const key = Keypair.fromSecret(readFileSync("node.key", "utf8").trim());
const manifest = JSON.parse(readFileSync("manifest.json", "utf8"));
const message = "Stellar Signed Message:\\n" + canonicalize(manifest);
const signature = key.sign(createHash("sha256").update(message).digest());

const response = await fetch(${JSON.stringify(pool)}, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({
    code: "${code}",
    manifest,
    public_key: key.publicKey(),
    signature: Buffer.from(signature).toString("base64"),
  }),
});
console.log(response.status, await response.text());
process.exitCode = response.ok ? 0 : 1;
${FENCE}

Run it from a terminal, since the Hall refuses calls from other sites' pages. Keep node.key and register.mjs out of git and out of the app's bundle: the script holds the check-in code, and only that key can update your entry. Run it again whenever your tools change.`;
}

function describeRefusals(pool: string): string {
  return `## 5. Check it

You are done when the POST answers 201 and a GET of ${pool} lists your app. Add \`?query=WORDS\` to see what the other nodes offer. The Hall never calls your origin, so try your tools yourself, in Chromium started with \`--enable-features=WebMCP\`.

A refusal is \`{ code, detail }\`, and \`detail\` says what to do.

- \`bad_signature\`: what you signed is not the manifest that you sent.
- \`wrong_alliance\`: the manifest names another alliance.
- \`origin_taken\`: another key registered this origin. Use that key, or ask the Hall's owner to remove the entry.
- \`wrong_code\`: the code has been changed. Ask your person for the new one, and do not guess, because tries are limited.`;
}
