import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { pathFieldsOf, routeFolderOf } from "@/lib/platform/operations/path";
import { ROOT } from "@/scripts/lib/run.mjs";
import { OPERATIONS } from "./handlers";

const definitions = Object.values(import.meta.glob("../**/operations.ts", { eager: true }))
  .flatMap((module) => Object.entries(module as object))
  .filter(([, value]) => value?.method && value.path);

test("every definition has exactly one handler, under a name of its own", () => {
  const names = OPERATIONS.map((operation) => operation.name);

  expect(names.toSorted()).toEqual(definitions.map(([, { name }]) => name).toSorted());
  expect(new Set(names).size).toBe(names.length);
});

test.each(definitions)(
  "%s has its route, and an input field for each part of its path",
  (name, operation) => {
    const file = path.join(ROOT, "app", routeFolderOf(operation.path), "route.ts");

    expect(existsSync(file) && readFileSync(file, "utf8")).toContain(
      `export const ${operation.method} = route(${name});`,
    );
    expect(Object.keys(operation.input.shape)).toEqual(
      expect.arrayContaining(pathFieldsOf(operation.path)),
    );
  },
);
