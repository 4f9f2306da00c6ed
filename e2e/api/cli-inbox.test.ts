import { expect, test } from "vitest";
import { enterRoom } from "../support/cli";
import { useServer } from "../support/use-server";

const server = useServer();

test("an agent asks and waits, and the person finds the question in the digest and answers", async () => {
  const { room, shell } = await enterRoom(server);
  const person = { env: { USER: "julia", MYCELIUM_ROOM: undefined } };
  const { uid } = await shell.json(
    "mycelium plan task add 'Take payments' --claim --json -H payer",
  );

  const asking = shell.start(
    `mycelium ask 'Which key?' --option test --option live --task ${uid} --wait 60 -H payer`,
  );
  const inbox = await shell.ok("mycelium inbox --wait 60", person);
  const [, id] = /mycelium answer (\w+)/.exec(inbox) ?? [];
  expect(inbox).toContain(`payer asks you in ${room}: “Which key?” Options: test | live.`);
  expect(await shell.ok("mycelium digest --since 1h", person)).toMatch(
    new RegExp(`Stuck.*\\n.*Take payments.*plan task show ${uid}[^]*Question from payer.*${id}`),
  );

  await shell.ok(`mycelium answer ${id} test`, person);
  expect(await asking.ended).toMatchObject({
    code: 0,
    stdout: "julia answered: test\n",
    stderr: "",
  });

  const { stderr } = await shell.run("mycelium event post 'Rotate it' --to paeyr");
  expect(stderr).toMatch(/^warning: .*Did you mean payer\?/);
});
