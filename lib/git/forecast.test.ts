import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findLanded } from "./find-landed";
import { findSymbol } from "./find-symbol";
import { peek } from "./peek";
import { withScratch } from "./scratch";
import { CART, cart, TestRepository } from "./testing/test-repository";

const TAXED = cart("return sum", "return sum * 1.2");
const ROUNDED = cart("return sum", "return Math.round(sum)");

test("names the file, the function and each side's own lines, committed or not", async () => {
  const shop = new TestRepository({ "cart.js": CART });
  shop.branch("a", { "cart.js": `// One\n// Two\n${TAXED["cart.js"]}` });
  shop.branch("b");
  shop.commit("b", ROUNDED);
  shop.branch("c", cart("item.name", "item.title"));

  const { base, worktrees, conflicts } = await shop.forecast();

  expect(base).toBe("main");
  expect(worktrees).toMatchObject([
    { branch: "main", files: [] },
    { branch: "a", files: ["cart.js"], uncommitted: ["cart.js"], ahead: 0 },
    { branch: "b", files: ["cart.js"], uncommitted: [], ahead: 1 },
    { branch: "c", files: ["cart.js"] },
  ]);
  const sides = [
    { start: 6, count: 1, lines: ["  return sum * 1.2;"] },
    { start: 4, count: 1, lines: ["  return Math.round(sum);"] },
  ];
  expect(conflicts).toMatchObject([
    {
      branches: ["a", "b"],
      tried: true,
      files: [{ path: "cart.js", symbols: ["total"], hunks: [{ sides }] }],
    },
  ]);

  shop.write("a", cart("let sum", "var sum"));
  expect(await shop.conflicts()).toEqual([]);
});

test("a conflict with the base is not blamed on a branch that has merged the base", async () => {
  const shop = new TestRepository({ "cart.js": CART, "notes.txt": CART });
  shop.branch("old", { ...TAXED, "notes.txt": `First\n${CART}` });
  shop.commit("shop", ROUNDED);
  shop.branch("new", { "notes.txt": `${CART}Last\n` });

  const { conflicts, worktrees } = await shop.forecast();

  expect(conflicts).toMatchObject([
    { branches: ["old", "main"], worktrees: [shop.at("old"), null] },
  ]);
  expect(worktrees.find(({ branch }) => branch === "old")?.behind).toBe(1);
});

/** Every file's content and, but for those that git freshens by using them, its time. */
function fingerprint(shop: TestRepository) {
  const names = fs.readdirSync(shop.home, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => !name.startsWith("data"))
    .sort()
    .map((name) => {
      const stats = fs.lstatSync(shop.at(name));
      const content =
        stats.isFile() &&
        createHash("md5")
          .update(fs.readFileSync(shop.at(name)))
          .digest("hex");
      return [name, content, /objects\/|sharedindex/.test(name) || stats.mtimeMs].join(" ");
    });
}

test("copes with every state of a worktree, and changes nothing in any", async () => {
  const huge = Buffer.alloc(3_000_000, 1).fill(0, 0, 9);
  const files = {
    "cart.js": CART,
    "old/a.txt": "a\n",
    "gone.txt": "x\n",
    "logo.png": "\0png",
    huge,
    "moved.js": `${CART}// Moved\n`,
  };
  const shop = new TestRepository({ ...files, ".gitignore": ".env\n" });
  shop.git("shop", "config", "core.splitIndex", "true");
  shop.git("shop", "config", "merge.conflictStyle", "diff3");
  shop.branch("a", {
    "gone.txt": null,
    "logo.png": "\0a",
    huge: Buffer.concat([huge, Buffer.from("a")]),
  });
  shop.write("a", {
    old: null,
    "new/a.txt": "a\n",
    "moved.js": null,
    "kept.js": `${TAXED["cart.js"]}// Moved\n`,
  });
  shop.write("a", { "añadido é.txt": "mine\n", lib: "a file\n", ".env": "A=1\n" });
  shop.branch("b", {
    "gone.txt": "y\n",
    "logo.png": "\0b",
    huge: Buffer.concat([huge, Buffer.from("b")]),
  });
  shop.write("b", { "old/b.txt": "b\n", "moved.js": `${ROUNDED["cart.js"]}// Moved\n` });
  shop.write("b", { "añadido é.txt": "b\n", "lib/x.js": "x\n", ".env": "B=1\n" });
  shop.git("b", "add", "gone.txt");

  for (const name of ["merging", "rebasing", "loose", "deleted"]) {
    shop.branch(name);
    shop.commit(name, TAXED);
  }
  shop.commit("shop", ROUNDED);
  expect(() => shop.git("merging", "merge", "main")).toThrow();
  expect(() => shop.git("rebasing", "rebase", "main")).toThrow();
  shop.git("loose", "checkout", "--detach");
  fs.rmSync(shop.at("deleted"), { recursive: true });
  shop.write("shop", { "gone.txt": "stashed\n" });
  shop.git("shop", "stash");
  shop.git("shop", "worktree", "add", "-b", "inner", ".trees/inner");
  shop.write("shop/.git/hooks", { "post-index-change": `#!/bin/sh\ntouch ${shop.at("hooked")}\n` });
  fs.chmodSync(shop.at("shop/.git/hooks/post-index-change"), 0o755);

  const before = fingerprint(shop);
  const { worktrees, conflicts, warnings } = await shop.forecast("a");
  const repository = await shop.open("a");
  await withScratch(repository, (scratch) =>
    peek(repository, scratch, repository.worktrees[2], { paths: [], maxBytes: 5000 }),
  );

  expect(fingerprint(shop)).toEqual(before);
  expect(warnings).toEqual([]);
  expect(worktrees.map(({ branch, underWay }) => `${branch} ${underWay}`).sort()).toEqual([
    ...[
      "a null",
      "b null",
      "inner null",
      "main null",
      "merging merge",
      "null null",
      "rebasing rebase",
    ],
  ]);
  expect(conflicts.map(({ branches }) => branches.join(" ")).sort()).toEqual([
    ...[`${shop.at("loose")} main`, "a b", "merging main", "rebasing main"],
  ]);
  const found = conflicts.find(({ branches }) => branches[0] === "a")!.files;
  expect(Object.fromEntries(found.map(({ path, kind }) => [path, kind]))).toEqual({
    "añadido é.txt": "contents",
    "gone.txt": "modify/delete",
    huge: "binary",
    "kept.js": "contents",
    lib: "file/directory",
    "logo.png": "binary",
    "new/b.txt": "directory rename suggested",
  });
  // Both files with text are untracked on one side.
  expect(JSON.stringify(found)).not.toContain('"lines"');
});

test.each([
  ["a file where the other has a folder", { lib: "x\n" }, { "lib/x.js": "x\n" }, "lib"],
  [
    "a file added to a folder that the other moved",
    { old: null, "new/a.js": CART },
    { "old/b.js": "b\n" },
    "new/b.js",
  ],
])("finds %s, though they share no path", async (_name, a, b, file) => {
  const shop = new TestRepository({ "old/a.js": CART });
  shop.branch("a", a);
  shop.branch("b", b);

  expect(await shop.conflicts()).toEqual([`a b: ${file}`]);
});

test("never makes an agent's own git fail on a lock", async () => {
  const shop = new TestRepository({ "cart.js": CART });
  shop.branch("a", TAXED);
  shop.branch("b", ROUNDED);
  const script =
    "for i in $(seq 25); do echo $i > n.txt; git add n.txt; git commit -qm $i; git stash -q; git stash pop -q; done";
  const agent = spawn("sh", ["-ec", script], { cwd: shop.at("a"), env: shop.env as never });
  const ended = once(agent, "exit");

  while (agent.exitCode === null) await shop.forecast();

  expect(await ended).toEqual([0, null]);
  shop.write("shop/.git/worktrees/a", { "index.lock": "" });
  expect(await shop.conflicts()).toEqual(["a b: cart.js"]);
});

test("a repository with no commit has no base and no conflict", async () => {
  const shop = new TestRepository();
  shop.write("shop", { "first.txt": "x" });

  expect(await shop.forecast()).toMatchObject({
    base: null,
    worktrees: [{ branch: "main", head: null, files: ["first.txt"] }],
    conflicts: [],
  });
});

test("follows the repository's base, merge attributes and line endings", async () => {
  const shop = new TestRepository({
    ".gitattributes": "log.txt merge=union\n*.js text eol=crlf\n",
    "log.txt": "a\n",
    "cart.js": CART,
  });
  shop.branch("a", { "log.txt": "a\nb\n", "cart.js": TAXED["cart.js"].replaceAll("\n", "\r\n") });
  shop.branch("b", { "log.txt": "a\nc\n", ...cart("item.name", "item.title") });
  shop.git("shop", "config", "mycelium.base", "b");

  expect(await shop.forecast()).toMatchObject({ base: "b", conflicts: [] });
  shop.git("shop", "config", "mycelium.base", "nowhere");
  await expect(shop.forecast()).rejects.toThrow('"nowhere", which is no branch');
});

test("an old git compares file names, and says so", async () => {
  const shop = new TestRepository({ "cart.js": CART });
  shop.branch("a", TAXED);
  shop.branch("b", cart("item.name", "item.title"));
  const script = `#!/bin/sh\ncase "$*" in *" version") echo git version 2.34.1;; *) PATH='${shop.env.PATH}' exec git "$@";; esac\n`;
  shop.write("bin", { git: script });
  fs.chmodSync(shop.at("bin/git"), 0o755);
  shop.env.PATH = `${shop.at("bin")}:${shop.env.PATH}`;

  expect(await shop.forecast()).toMatchObject({
    conflicts: [{ tried: false, files: [{ path: "cart.js" }] }],
    warnings: [expect.stringContaining("git 2.38")],
  });
});

test("each hunk's lines are where it says, in files that look like conflict markers", async () => {
  const line = fc.constantFrom("a", "b", "c", "", "=======", "<<<<<<< HEAD", ">>>>>>> main");
  const text = fc
    .array(line, { minLength: 1, maxLength: 10 })
    .map((lines) => `${lines.join("\n")}\n`);
  const samples = fc.sample(fc.tuple(text, text, text), { seed: 1, numRuns: 20 });
  const versions = (side: number) =>
    Object.fromEntries(samples.map((texts, index) => [`f${index}`, texts[side]]));
  const shop = new TestRepository(versions(0));
  shop.branch("a", versions(1));
  shop.branch("b", versions(2));

  const { files } = (await shop.forecast()).conflicts[0];

  expect(files.length).toBeGreaterThan(10);
  for (const { path, hunks } of files) {
    expect(hunks).not.toEqual([]);
    for (const [side, { start, count, lines }] of hunks.flatMap(({ sides }) => [
      ...sides.entries(),
    ])) {
      expect(
        versions(side + 1)
          [path].split("\n")
          .slice(start - 1, start - 1 + count),
      ).toEqual(lines);
    }
  }
});

test.each([
  [
    "a.py",
    "class Cart:\n    def total(\n        self,\n    ):\n        if x:\n            HERE",
    "total",
  ],
  ["a.py", "def total(\n    items,\n) -> HERE:", "total"],
  ["a.go", "func (c *Cart) Total() int {\n\tfor _, x := range y {\n\t\tHERE", "Total"],
  [
    "a.ts",
    "class Cart {\n  async total(a: B): Promise<number> {\n    if (a) {\n      HERE",
    "total",
  ],
  ["a.ts", "export const total = async (items) => {\n  list.forEach((x) => {\n    HERE", "total"],
  ["a.ts", "function before() {\n}\nexport function total(HERE) {", "total"],
  ["a.ts", "function before() {\n}\nHERE();", undefined],
  ["a.rs", "impl Cart {\n    pub fn total(&self) -> u32 {\n        HERE", "total"],
  ["a.c", "static int total(struct cart *c)\n{\n\tHERE", "total"],
  ["A.java", "class A {\n  public List<X> total(int a) throws E {\n    HERE", "total"],
  ["a.rb", "class Cart\n  def self.total\n    HERE", "total"],
  ["a.md", "# Shop\n## Prices\n\nHERE", "Prices"],
])("finds the definition around a line of %s", (path, source, symbol) => {
  const lines = source.split("\n");

  expect(findSymbol(path, lines, { at: lines.length - 1, count: 1 })).toBe(symbol);
});

test("peek shows only the other side's work, shared files first, within its budget", async () => {
  const shop = new TestRepository({ "cart.js": CART, ".gitignore": ".env\n" });
  shop.branch("a", TAXED);
  shop.commit("shop", { "base.txt": "later\n" });
  shop.branch("b");
  shop.commit("b", ROUNDED);
  shop.write("b", { "a-new.txt": "line\n".repeat(500), ".env": "SECRET", "z.txt": "z\n" });
  const repository = await shop.open("a");

  const { files, diff } = await withScratch(repository, (scratch) =>
    peek(repository, scratch, repository.worktrees[2], { paths: [], maxBytes: 1000 }),
  );

  expect(files).toEqual([
    { path: "cart.js", shared: true, shown: "all" },
    { path: "a-new.txt", shared: false, shown: "part" },
    { path: "z.txt", shared: false, shown: "none" },
  ]);
  expect(diff).toContain("+  return Math.round(sum);");
  expect(diff.length).toBeLessThanOrEqual(1000);
});

test("a commit has landed once the base has it or, after a squash, all of its changes", async () => {
  const shop = new TestRepository({ "cart.js": CART });
  const [merged, squashed, open] = ["a", "b", "c"].map((name) => {
    shop.branch(name);
    return shop.commit(name, { [name]: name });
  });
  shop.git("shop", "merge", "a");
  shop.git("shop", "merge", "--squash", "b");
  shop.commit("shop");
  const repository = await shop.open();

  const commits = [merged, squashed, open, "0".repeat(40), "--all"];
  expect(
    await withScratch(repository, (scratch) => findLanded(repository, scratch, commits)),
  ).toEqual([
    { commit: merged, landed: true },
    { commit: squashed, landed: true },
    { commit: open, landed: false },
  ]);
});
