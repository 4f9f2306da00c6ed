import { appendFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { applyConfig } from "@/lib/host/contract";
import { getAllianceCode, registerNode } from "@/lib/modules/node/contract";
import { configureStellar } from "@/lib/modules/node/testing/configure-stellar";
import { HorizonStandIn } from "@/lib/modules/node/testing/horizon-stand-in";
import { signManifest } from "@/lib/modules/node/testing/sign-manifest";
import { Team } from "@/lib/modules/sessions/testing/team";
import type { TestServer } from "../support/test-server";
import { button, expect, expectAccessible, region, submitTwice, visit } from "./fixtures";
import { callIn, test, visitWithTools } from "./webmcp";

const codeOf = async (server: TestServer, alliance: string) =>
  (await server.call(getAllianceCode, { alliance })).code;
const card = (page: Page, name: string) => page.getByRole("article", { name, exact: true });
const refused = (code: string) => ({ error: expect.objectContaining({ code }) });

test("an agent joins, unlocks and reads the prompt, and the page follows", async ({
  page,
  context,
  server,
}) => {
  const code = await codeOf(server, "istanbul-2026");
  const call = callIn(page);
  const panel = region(page, "The builder prompt");
  await visitWithTools(page, "/");

  const listed = await call("list_alliances");
  expect(listed).toMatchObject({ protocol: "mikoriza/0.1-mock", selected: null, unlocked: false });
  expect(Object.keys(listed.alliances[0]).join()).toBe(
    "id,name,kicker,blurb,meta,href,live,joined",
  );
  expect(await call("unlock_prompt", { code })).toEqual(refused("no_alliance"));
  expect(await call("get_mikoriza_prompt")).toEqual(refused("no_alliance"));
  expect(await call("join_alliance", { id: "nowhere" })).toEqual(refused("alliance_not_found"));
  await expect(panel).toBeHidden();

  expect(await call("join_alliance", { id: "istanbul-2026" })).toEqual({
    joined: { id: "istanbul-2026", name: "Istanbul 2026" },
    next: expect.stringContaining("unlock_prompt"),
  });
  await expect(panel).toContainText("joined Istanbul 2026.Locked");
  expect(await call("unlock_prompt", { code: "guess" })).toEqual(refused("wrong_code"));
  expect(await call("get_mikoriza_prompt")).toEqual(refused("locked"));

  const unlocked = await call("unlock_prompt", { code });
  expect(unlocked).toEqual({
    unlocked: true,
    alliance: "istanbul-2026",
    protocol: "mikoriza/0.1-mock",
    prompt: expect.stringContaining("/api/alliances/istanbul-2026/nodes"),
  });
  await expect(panel).toContainText("Make this app a node of Istanbul 2026");

  await visitWithTools(page, "/reference");
  expect((await call("describe_node")).alliance).toBe("istanbul-2026");
  const otherTab = await context.newPage();
  await visitWithTools(otherTab, "/reference");
  expect((await callIn(otherTab)("describe_node")).alliance).toBeNull();
  await otherTab.close();

  await visitWithTools(page, "/alliances");
  expect(await call("get_mikoriza_prompt")).toBe(unlocked.prompt);
  expect(await call("list_alliances")).toMatchObject({
    selected: "istanbul-2026",
    unlocked: true,
    alliances: [{ joined: true }, { joined: false }],
  });

  await call("join_alliance", { id: "organizma" });
  await expect(button(card(page, "Organizma"), "Joined")).toBeVisible();
  await expect(panel).toContainText("joined Organizma.Locked");
  expect(await call("unlock_prompt", { code })).toEqual(refused("wrong_code"));
  await call("join_alliance", { id: "istanbul-2026" });
  expect(await call("get_mikoriza_prompt")).toEqual(refused("locked"));

  await call("unlock_prompt", { code });
  await button(page.getByRole("article", { name: "Istanbul 2026" }), "Show the code").click();
  await button(page, "Replace the code").click();
  await expect(page.getByRole("dialog")).toContainText("The present code stops working");
  await button(page, "Replace it").click();
  await expect(panel).toContainText("joined Istanbul 2026.Locked");
  expect(await call("get_mikoriza_prompt")).toEqual(refused("locked"));
});

test("a person adds an alliance, checks in, copies the prompt and browses the pool", async ({
  page,
  context,
  server,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit(page, "/");
  await page.getByRole("link", { name: "Alliances" }).click();
  await button(page, "New alliance").click();
  await page.getByLabel("Id", { exact: true }).fill("jam");
  await submitTwice(button(page, "Add alliance"));
  await button(card(page, "jam"), "Show the code").click();
  const code = await page.getByRole("dialog").getByRole("code").innerText();
  await page.keyboard.press("Escape");

  await button(card(page, "jam"), "Join").click();
  await page.getByLabel("Check-in code").fill("guess");
  await button(page, "Unlock").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("not the check-in code");
  await page.getByLabel("Check-in code").fill(code.toLowerCase());
  await page.keyboard.press("Enter");
  await button(page, "Copy the prompt").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(`code: "${code}"`);

  const markup = "<img src=x onerror=alert(1)>";
  const faucet = { app: markup, origin: "https://faucet.example", tools: ["drip"] };
  for (const fields of [{}, faucet]) {
    await server.call(registerNode, { ...signManifest("jam", fields), code });
  }
  await expect(card(page, markup).getByRole("link")).toHaveAttribute("rel", /noopener noreferrer/);
  await expectAccessible(page);
  await page.getByLabel("Search the pool").fill("quote");
  await expect(region(page, "The pool").getByRole("article")).toHaveText([/quote_swap/]);
  expect(await callIn(page)("search_pool", { alliance: "jam", query: "drip" })).toMatchObject({
    nodes: [{ app: markup }],
  });

  await button(page, "Remove Swap desk").click();
  await button(page, "Remove").click();
  await expect(region(page, "The pool")).toContainText("No node has all those words.");
  await button(page, "Remove jam").click();
  await button(page, "Remove").click();
  await expect(region(page, "The builder prompt")).toBeHidden();
  expect((await callIn(page)("describe_node")).alliance).toBeNull();
});

test.describe("with Stellar on", () => {
  const horizon = new HorizonStandIn();
  const configure = async (server: TestServer, changes = {}) => {
    await configureStellar(server.dataDir, horizon, changes);
    return server.call(applyConfig, {});
  };
  test.beforeEach(({ server }) => horizon.start().then(() => configure(server)));
  test.afterEach(({ server }) =>
    configure(server, { secret_key: undefined }).finally(() => horizon.stop()),
  );

  test("a decision is anchored and verified by a tool and on its card", async ({
    page,
    server,
    room,
  }) => {
    const team = new Team(server, room);
    const { short_id } = await team.open();
    const { episode_key } = await team.agree({ budget: "high", day: "friday" });
    // The tools mean the page's session, which is no longer the latest.
    await team.open();
    const anchor = page.getByRole("group", { name: "Stellar anchor" });
    await visitWithTools(page, `/rooms/${room}/sessions/${short_id}`);
    await expect(anchor).toContainText("Not anchored on testnet");
    expect(horizon.requests).toEqual([]);

    const { transaction } = await callIn(page)("anchor_decision");
    await expect(anchor).toContainText(transaction.slice(0, 8));
    expect((await callIn(page)("verify_anchor")).verified).toBe(true);
    expect((await callIn(page)("lookup_account")).account).toBe(horizon.account);

    appendFileSync(path.join(server.dataDir, "rooms", room, `${episode_key}.md`), "Later\n");
    expect((await callIn(page)("verify_anchor")).reason).toBe("file_changed");
    await button(anchor, "Verify").click();
    await expect(anchor.getByRole("alert")).toContainText("has changed since it was anchored");

    await button(anchor, "Anchor again").click();
    await button(page, "Send the transaction").click();
    await expect(anchor).toContainText("Anchored again on testnet");
    await button(anchor, "Verify").click();
    await expect(anchor.getByRole("status")).toContainText("byte for byte");
    expect(horizon.transactions.size).toBe(2);
  });
});
