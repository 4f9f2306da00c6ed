import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { forecast } from "../forecast";
import { openRepository } from "../repository";
import { withScratch } from "../scratch";

type Files = Record<string, string | Buffer | null>;

/** A real repository at `shop`, on `main`, in a home of its own for the length of one test. */
export class TestRepository {
  readonly home = realpathSync(mkdtempSync(path.join(os.tmpdir(), "mycelium-git-")));
  readonly env = { PATH: process.env.PATH, HOME: this.home, MYCELIUM_DATA_DIR: this.at("data") };

  constructor(files?: Files) {
    onTestFinished(() => rmSync(this.home, { recursive: true, force: true }));
    writeFileSync(this.at(".gitconfig"), "[user]\nname = owner\nemail = owner@example.com\n");
    this.git(".", "init", "-b", "main", "shop");
    if (files) this.commit("shop", files);
  }

  at(...parts: string[]) {
    return path.join(this.home, ...parts);
  }

  git(folder: string, ...args: string[]) {
    const options = { cwd: this.at(folder), env: this.env as never, stdio: "pipe" } as const;
    return execFileSync("git", args, options).toString().trim();
  }

  /** Null deletes a file. */
  write(folder: string, files: Files) {
    for (const [name, content] of Object.entries(files)) {
      const file = this.at(folder, name);
      if (content === null) rmSync(file, { recursive: true });
      else {
        mkdirSync(path.dirname(file), { recursive: true });
        writeFileSync(file, content);
      }
    }
  }

  commit(folder: string, files: Files = {}) {
    this.write(folder, files);
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "--allow-empty", "-m", "Change");
    return this.git(folder, "rev-parse", "HEAD");
  }

  /** A worktree on a new branch of the same name, with these files uncommitted. */
  branch(name: string, files: Files = {}) {
    this.git("shop", "worktree", "add", "-b", name, this.at(name), "main");
    this.write(name, files);
  }

  open(folder = "shop") {
    return openRepository(this.at(folder), this.env);
  }

  async forecast(folder = "shop") {
    const repository = await this.open(folder);
    return withScratch(repository, (scratch) => forecast(repository, scratch));
  }

  /** Such as `a b: cart.js`, with the branches in order. */
  async conflicts(folder = "shop") {
    const { conflicts } = await this.forecast(folder);
    return conflicts
      .map(
        ({ branches, files }) =>
          `${branches.toSorted().join(" ")}: ${files.map((file) => file.path).join(" ")}`,
      )
      .sort();
  }
}

export const CART = `export function total(items) {
  let sum = 0;
  for (const item of items) sum += item.price;
  return sum;
}

export function label(item) {
  return item.name;
}
`;

/** `cart.js`, with one piece of it replaced. */
export function cart(from: string, to: string) {
  return { "cart.js": CART.replace(from, to) };
}
