import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import type { Command } from "commander";
import { CliError, EXIT } from "@/lib/agent-clients/errors";
import { getMemory } from "@/lib/modules/memory/contract";
import { roomNameOf, shortIdOf } from "@/lib/modules/rooms/contract";
import { episodeKey, getNegotiation, getSession } from "@/lib/modules/sessions/contract";
import { dataDirOf } from "@/lib/platform/config/paths";
import { count } from "@/lib/platform/text/format";
import { action, type Cli } from "../cli";
import { withoutServer } from "../server/reach-data";
import { type AnchorQuestion, describeVerification, verifyIfAnchored } from "./session-anchor";

const GOES_ON = /^This goes on in \[the next part\]/m;

interface Episode {
  /** Both are known unless the episode was named by its file. */
  readonly room?: string;
  readonly shortId?: string;
  readonly readPart: (part: number) => Promise<Buffer | string>;
}

export function addVerify(session: Command): void {
  session
    .command("verify [id-or-file]")
    .description("check an episode's signed lines and any anchor; a file needs no server")
    .option("--host-key <key>", "fail unless this host signed the receipt")
    .action(action(verify));
}

async function verify(
  cli: Cli,
  given: string | undefined,
  flags: { hostKey?: string },
): Promise<void> {
  const { room, shortId, readPart } =
    (given && findOnDisk(cli, given)) || (await findInHall(cli, given));
  const parts = [await readPart(1)];
  while (GOES_ON.test(String(parts.at(-1)))) parts.push(await readPart(parts.length + 1));

  const result = await withoutServer(({ verifyEpisode }) =>
    verifyEpisode(parts.join("\n"), { hostKey: flags.hostKey, shortId }),
  );
  if (!result.ok) return fail(cli, result);

  const anchor = await verifyIfAnchored(
    cli,
    room && shortId ? { room, session: shortId } : askAboutCopy(result.session, parts),
  );
  if (anchor?.verified === false) return fail(cli, { ok: false, problem: anchor.detail, anchor });
  cli.show({ ...result, anchor }, [
    `Verified ${result.session}: ${count(result.lines, "signed line")}, none changed or missing.`,
    `Host key: ${result.host_key}`,
    anchor && describeVerification(anchor),
  ]);
}

function askAboutCopy(session: string, parts: readonly (Buffer | string)[]): AnchorQuestion {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return { room: roomNameOf(session), session, sha256: hash.digest("hex") };
}

function fail(cli: Cli, result: { ok: false; problem: string; anchor?: object }): void {
  process.exitCode = EXIT.refused;
  cli.show(result, `Verification failed. ${result.problem}`);
}

/** The file itself, or the episode of that id in this machine's data folder. */
function findOnDisk(cli: Cli, given: string): Episode | undefined {
  if (existsSync(given) && statSync(given).isFile()) return { readPart: partsOf(given) };
  if (/[/\\]|\.md$/.test(given)) throw new CliError(`There is no file ${given}.`);

  const shortId = shortIdOf(given);
  const rooms = path.join(dataDirOf(cli.env), "rooms");
  const names = existsSync(rooms) ? readdirSync(rooms) : [];
  const fileIn = (name: string): string => path.join(rooms, name, `${episodeKey(shortId)}.md`);
  const room = names.find(
    (name) => name === (cli.options.room ?? name) && existsSync(fileIn(name)),
  );
  return room ? { room, shortId, readPart: partsOf(fileIn(room)) } : undefined;
}

function partsOf(first: string): Episode["readPart"] {
  return async (part) => {
    const file = part === 1 ? first : `${first.replace(/\.md$/, "")}-${part}.md`;
    if (existsSync(file)) return readFile(file);
    throw new CliError(`The episode goes on in ${file}, which is missing.`);
  };
}

async function findInHall(cli: Cli, given: string | undefined): Promise<Episode> {
  const id = given ?? (await cli.client.call(getNegotiation, { room: cli.room })).session_id;
  if (id === null) throw new CliError(`${cli.room} has had no session. Name an episode's file.`);
  const session = await cli.client.call(getSession, { id });
  if (session.active) {
    throw new CliError(`${session.display_name} is still live. Verify it once it has ended.`);
  }
  const { parent_room_name: room, short_id: shortId } = session;
  const readPart = async (part: number): Promise<string> =>
    (await cli.client.call(getMemory, { room, key: episodeKey(shortId, part) })).content_text;
  return { room, shortId, readPart };
}
