import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findWorkplace, worktreeOf } from "./find-workplace";

const home = realpathSync(mkdtempSync(path.join(os.tmpdir(), "mycelium-git-")));
const at = (folder: string) => path.join(home, folder);
const git = (folder: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=owner", "-c", "user.email=owner@example.com", ...args], {
    cwd: at(folder),
    env: { PATH: process.env.PATH, HOME: home, GIT_ALLOW_PROTOCOL: "file" } as never,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

beforeAll(() => {
  mkdirSync(at("my shop/src/.git"), { recursive: true });
  git("my shop", "init");
  git("my shop", "commit", "--allow-empty", "-m", "Start");
  git("my shop", "worktree", "add", "../linked");
  git("my shop", "worktree", "add", ".trees/inner");
  git(".", "clone", "--bare", "my shop", "bare.git");
  git("bare.git", "worktree", "add", "../of-bare");
  git("my shop", "submodule", "add", at("bare.git"), "vendored");
  symlinkSync(at("my shop/src"), at("shortcut"));
});
afterAll(() => rmSync(home, { recursive: true }));

test.each([
  ["my shop", "my shop"],
  ["my shop/src", "my shop"],
  ["shortcut", "my shop"],
  ["linked", "my shop"],
  ["my shop/.trees/inner", "my shop"],
  ["of-bare", "bare.git"],
  ["my shop/vendored", "my shop/vendored"],
])("%s is in the project %s, and in the worktree that git names", (folder, project) => {
  const workplace = findWorkplace(at(folder))!;

  expect(workplace.root).toBe(at(project));
  expect(worktreeOf(workplace)).toBe(git(folder, "rev-parse", "--show-toplevel"));
});

test("a folder that is gone is in no project", () => {
  expect(findWorkplace(at("my shop/gone"))).toBeUndefined();
});
