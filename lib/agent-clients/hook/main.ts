// An entry of its own, without commander or zod, because it runs after every edit.
import { type HookFlags, runHook } from "./run-hook";

const { values } = process.getBuiltinModule("node:util").parseArgs({
  options: {
    handle: { type: "string", short: "H" },
    room: { type: "string", short: "r" },
    client: { type: "string" },
    url: { type: "string" },
    "data-dir": { type: "string" },
  },
  strict: false,
});

// With nothing left to do, this spares the edit Node's orderly teardown.
process.once("beforeExit", () => process.exit());

void runHook(process.env, { ...values, dataDir: values["data-dir"] } as HookFlags);
