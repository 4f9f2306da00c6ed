import path from "node:path";
import { findCheckout } from "./find-workplace";
import { readGitConfig } from "./read-config";

const { existsSync } = process.getBuiltinModule("node:fs");

const URL_FORM = /^(?!file:)[a-z][\w+.-]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?\/([^?#]*)/i;
/** As in `git@host:owner/name`. One letter before the colon is a drive. */
const SCP_FORM = /^(?!file:)(?:[^/]*@)?([^/\\:]{2,}):(.*)$/;
const MAX_LOCAL_HOPS = 4;

/** `host/owner/name`, the same by every protocol and without credentials. A local path has none. */
export function normaliseRemote(url: string): string | undefined {
  const [, host, repository = ""] = URL_FORM.exec(url) ?? SCP_FORM.exec(url) ?? [];
  const name = repository.replace(/^\/+|(\/?\.git)?\/*$/gi, "");
  return host && `${host}/${name}`.toLowerCase();
}

/** Where a clone came from. One that was made from a folder is of that folder's project. */
export function findRemote(commonDir: string, hops = MAX_LOCAL_HOPS): string | undefined {
  const config = readGitConfig(commonDir);
  const url =
    config.get("remote.origin.url") ??
    [...config].find(([key]) => /^remote\..+\.url$/.test(key))?.[1];
  if (!url) return undefined;

  const remote = normaliseRemote(url);
  if (remote || hops === 0) return remote;
  const source = findCheckout(path.resolve(commonDir, "..", url.replace(/^file:\/\//, "")));
  return source && findRemote(source.commonDir, hops - 1);
}

/** Undefined before the first commit, and in a shallow clone, whose oldest commit is not the first. */
export function findFirstCommit(commonDir: string): string | undefined {
  if (existsSync(path.join(commonDir, "shallow"))) return undefined;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const args = ["--git-dir", commonDir, "rev-list", "--max-parents=0", "--first-parent", "HEAD"];
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8", windowsHide: true });
  return status === 0 ? stdout.trim() : undefined;
}
