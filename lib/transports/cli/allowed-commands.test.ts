import { expect, it } from "vitest";
import { ALLOWED_COMMANDS } from "@/lib/agent-clients/connect/allowed-commands";
import { createProgram } from "./program";

const REACHES_OUT = /[<[][^>\]]*(file|path|dir|folder|cmd|command)/i;

const usagesOf = (command) => [
  ...command.registeredArguments.map((argument) => `<${argument.name()}>`),
  ...command.options.map(({ flags }) => flags),
  ...command.commands.flatMap(usagesOf),
];

it("allows only commands that exist, and that take no file and run no program", async () => {
  const program = await createProgram();
  const find = (words: string) =>
    words
      .split(" ")
      .reduce((outer, word) => outer?.commands.find((one) => one.name() === word), program);
  const reachesOut = (words: string) =>
    usagesOf(find(words)).some((usage) => REACHES_OUT.test(usage));

  // `declare` names paths to the Hall, and opens none.
  expect(ALLOWED_COMMANDS.filter(reachesOut)).toEqual(["declare"]);
  expect(["memory set", "session join", "negotiate", "land"].filter(reachesOut)).toHaveLength(4);
});
