import type { Command } from "commander";
import { CliError, UsageError } from "@/lib/agent-clients/errors";
import { printAside } from "@/lib/agent-clients/print";
import {
  createToken,
  getLogin,
  listTokens,
  revokeToken,
  type TokenView,
} from "@/lib/modules/access/contract";
import { listRooms } from "@/lib/modules/rooms/contract";
import { dataDirOf } from "@/lib/platform/config/paths";
import { writeOwnerToken } from "@/lib/platform/crypto/make-token";
import { ownerTokenFile, readOwnerToken } from "@/lib/platform/crypto/token-format";
import { ago, columns, quote } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { findOwnHall } from "../server/probe-hall";

const { existsSync } = process.getBuiltinModule("node:fs");

/** An id starts with the time, so it is its end that tells two apart. */
const SHORT_ID = 8;

export function addTo(program: Command): void {
  const token = program.command("token").description("let agents and people into a shared Hall");

  // Every other command takes one room, and so keeps only the last -r.
  const rooms: string[] = [];
  const collect = (value: string): number => rooms.push(...value.split(",").map((r) => r.trim()));
  token.on("option:room", collect);
  token
    .command("create")
    .description("issue a token for -H NAME, in each -r ROOM; with no -r, in every room")
    .on("option:room", collect)
    .action(action((cli) => create(cli, rooms)));
  token.command("ls").alias("list").description("list the tokens").action(action(list));
  token
    .command("revoke <id-or-handle>")
    .description("end a token at once, or all those of a handle")
    .action(action(revoke));
  token
    .command("owner")
    .description("print the owner's token, on the machine that runs the Hall")
    .option("--replace", "make a new one, and end the old with its logins")
    .action(action(owner));
}

async function create(cli: Cli, rooms: string[]): Promise<void> {
  const { handle } = cli.options;
  if (!handle) throw new UsageError("Say whom it is for: mycelium token create --handle NAME");

  const client = cli.unnamedClient;
  const known = (await client.call(listRooms, {})).map(({ name }) => name.normalize());
  const { needs_token } = await client.call(getLogin, {});
  const issued = await client.call(createToken, { handle, rooms: rooms.length > 0 ? rooms : null });
  const missing = issued.rooms?.filter((room) => !known.includes(room)) ?? [];

  cli.show(issued, issued.token);
  printAside([
    `It acts as ${issued.handle} in ${describeRooms(issued)}, and is shown only this once.`,
    missing.length > 0 && `There is no room ${missing.join(" or ")} yet.`,
    !needs_token && "This Hall asks for no token until it starts with MYCELIUM_AUTH=token.",
    "Next: set it as MYCELIUM_TOKEN where the agent runs, or sign in with it in a browser.",
  ]);
}

async function list(cli: Cli): Promise<void> {
  const tokens = await cli.unnamedClient.call(listTokens, {});
  const rows = tokens.map((token) => [
    token.id.slice(-SHORT_ID),
    token.handle,
    describeRooms(token),
    token.last_used_at ? `used ${ago(token.last_used_at)}` : "not used yet",
  ]);
  const none = "No tokens yet. Next: mycelium token create --handle NAME --room ROOM";
  cli.show(tokens, rows.length > 0 ? columns(rows) : none);
}

async function revoke(cli: Cli, named: string): Promise<void> {
  const tokens = await cli.unnamedClient.call(listTokens, {});
  const byId = tokens.filter(({ id }) => id === named || id.slice(-SHORT_ID) === named);
  const chosen = byId.length > 0 ? byId : tokens.filter(({ handle }) => handle === named);
  if (chosen.length === 0) {
    throw new CliError("No token has that id or handle. List them with: mycelium token ls");
  }
  for (const { id } of chosen) await cli.unnamedClient.call(revokeToken, { id });
  cli.show(
    { revoked: chosen.map(({ id }) => id) },
    chosen.map((token) => `Revoked the token of ${token.handle} for ${describeRooms(token)}.`),
  );
}

async function owner(cli: Cli, { replace }: { replace?: boolean }): Promise<void> {
  const dataDir = dataDirOf(cli.env);
  const file = ownerTokenFile(dataDir);
  if (!existsSync(`${dataDir}/rooms`)) {
    throw new CliError(
      `No Hall has run on ${dataDir}. Run this where the Hall runs, with its MYCELIUM_DATA_DIR.`,
    );
  }
  const token = replace ? await writeOwnerToken(dataDir) : readOwnerToken(dataDir);
  if (!token) {
    throw new CliError(
      `${quote(file)} holds no token. A Hall makes one when it first starts in token mode. ` +
        "If it is lost: mycelium token owner --replace",
    );
  }
  // The Hall takes the new token when it first sees it, as it does in this call.
  const isInForce = replace && (await findOwnHall(cli.env));
  cli.show({ token, file }, token);
  if (!replace) return;
  printAside(`The old token ${isInForce ? "has ended" : "ends when the Hall next starts"}.`);
}

function describeRooms({ rooms }: TokenView): string {
  return rooms?.join(", ") ?? "every room";
}
