import { runHook } from "./run-hook";

// An entry of its own, without commander or zod, because it runs before every edit.
const { parseArgs } = process.getBuiltinModule("node:util");
const { values } = parseArgs({
  options: { handle: { type: "string", short: "H" } },
  strict: false,
});

void runHook(process.env, typeof values.handle === "string" ? values.handle : undefined);
