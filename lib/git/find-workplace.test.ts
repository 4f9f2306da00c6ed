import { execFileSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { findWorkplace, worktreeOf } from "./find-workplace";
import { findFirstCommit, findRemote, normaliseRemote } from "./origin";
import { openRepository } from "./repository";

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
  git("my shop/vendored", "worktree", "add", at("of-vendored"));
  symlinkSync(at("my shop/src"), at("shortcut"));

  git(".", "clone", "--bare", "my shop", "blog/.bare");
  writeFileSync(at("blog/.git"), "gitdir: ./.bare\r\n");
  git("blog", "worktree", "add", "draft");
  git(".", "clone", "--separate-git-dir", "apart.git", "my shop", "apart");
  git("apart", "worktree", "add", "../of-apart");
  git(".", "clone", "my shop", "pointer");
  renameSync(at("pointer/.git"), at("store"));
  symlinkSync(at("store"), at("pointer/.git"));
  git("pointer", "worktree", "add", "../of-pointer");
  git(".", "clone", "--depth", "1", `file://${at("my shop")}`, "shallow");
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
  ["of-vendored", "my shop/vendored"],
  ["blog/draft", "blog/.bare"],
  ["apart", "apart.git"],
  ["of-apart", "apart.git"],
  ["pointer", "store"],
  ["of-pointer", "store"],
])("%s is in the project %s, and in the worktree that git names", (folder, project) => {
  const workplace = findWorkplace(at(folder))!;

  expect(workplace.root).toBe(at(project));
  expect(worktreeOf(workplace)).toBe(git(folder, "rev-parse", "--show-toplevel"));
});

test.each([
  ["blog", "blog/.bare"],
  ["bare.git/refs", "bare.git"],
  ["my shop/.git/refs", "my shop"],
])("%s, which is no worktree, is still in the project %s", (folder, project) => {
  expect(findWorkplace(at(folder))?.root).toBe(at(project));
});

test.each([
  ["of-vendored", ["my shop/vendored", "of-vendored"]],
  ["blog", ["blog/draft"]],
  ["apart", ["apart", "of-apart"]],
  ["pointer", ["pointer", "of-pointer"]],
])("from %s, every worktree is found", async (folder, folders) => {
  const { worktrees } = await openRepository(at(folder), { PATH: process.env.PATH, HOME: home });

  expect(worktrees.map(({ path }) => path)).toEqual(folders.map(at));
});

test("a checkout that only the environment names is found", async () => {
  mkdirSync(at("unmarked"));
  vi.stubEnv("GIT_DIR", at("apart.git"));
  vi.stubEnv("GIT_WORK_TREE", at("unmarked"));
  onTestFinished(() => void vi.unstubAllEnvs());

  const { here } = await openRepository(at("unmarked"), { PATH: process.env.PATH, HOME: home });

  expect([findWorkplace(at("unmarked"))?.root, here?.path]).toEqual([
    at("apart.git"),
    at("unmarked"),
  ]);
});

test("every way to write a remote gives one name, without its credentials", () => {
  const spellings = [
    "https://user:p@ss@Example.com/acme/api.git/",
    "ssh://git@example.com:2222/acme/api",
    "git@example.com:Acme/api.git",
    "https://example.com/acme/api?token=secret",
  ];

  expect(new Set(spellings.map(normaliseRemote))).toEqual(new Set(["example.com/acme/api"]));
  expect(["/srv/api.git", "C:\\api", "file:///srv/api", "../a:b"].filter(normaliseRemote)).toEqual(
    [],
  );
});

test("a clone of a folder has that folder's remote, else its first commit unless it is shallow", () => {
  const first = git("my shop", "rev-parse", "HEAD");
  expect(
    ["my shop/.git", "apart.git", "shallow/.git"].map((one) => findFirstCommit(at(one))),
  ).toEqual([first, first, undefined]);
  expect(findRemote(at("apart.git"))).toBeUndefined();

  git("my shop", "remote", "add", "upstream", "git@example.com:acme/shop#1");
  expect(findRemote(at("apart.git"))).toBe("example.com/acme/shop#1");
});

test("a folder that is gone is in no project", () => {
  expect(findWorkplace(at("my shop/gone"))).toBeUndefined();
});
