import { type Browser, chromium, type Page, test } from "@playwright/test";
import { createRoom } from "@/lib/modules/rooms/contract";
import {
  advanceTable,
  createInvite,
  joinSession,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import { readOwnerToken } from "@/lib/platform/crypto/token-format";
import { createClient } from "@/lib/transports/client/client";
import { launchOptions } from "@/scripts/screenshot-browser.mjs";
import { TestServer } from "../support/test-server";
import { button, expect, expectAccessible, region, submitTwice } from "./fixtures";

/** Not loopback to the browser, so its pages are an insecure context, as on a LAN. */
const HALL = "http://hall.test";
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const server = new TestServer({ MYCELIUM_PUBLIC_URL: HALL, MYCELIUM_TALK_PAUSE_S: "0" });
let browser: Browser;

const ownerToken = () => readOwnerToken(server.dataDir)!;
const owner = () => createClient({ baseUrl: server.url, token: ownerToken() });

test.beforeAll(async () => {
  await server.start();
  const mapping = `MAP hall.test ${new URL(server.url).host}`;
  const args = launchOptions.args.map((arg) => arg.replace("MAP *", `${mapping}, MAP *`));
  browser = await chromium.launch({ ...launchOptions, args });
});

test.afterAll(async () => {
  await browser.close();
  await server.dispose();
});

/** `faults` holds what the page has thrown, and each of its calls that was refused. */
async function openDevice(options = {}) {
  const page = await browser.newPage({ baseURL: HALL, reducedMotion: "reduce", ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("response", (answer) => void (answer.status() >= 400 && faults.push(answer.url())));
  return { page, faults };
}

async function signIn(page: Page, token: string) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

test("a guest on a phone plays a Table by the invite alone, and is shown no more", async () => {
  const room = (await owner().call(createRoom, { name: "party" })).name;
  const needs = [{ title: "Buy the food" }, { title: "Find a place" }];
  await owner().call(spawnSession, { room, topic: "A get-together", needs });
  const { url } = await owner().call(createInvite, { room });
  const devices = [await openDevice(PHONE), await openDevice()];
  const [guest, cook] = devices.map(({ page }) => page) as [Page, Page];
  const stage = guest.getByRole("status", { name: "Stage" });
  const commitAll = async () => {
    for (const page of [guest, cook]) {
      await button(page, "Hold to commit to A").press("Enter");
      await button(page, "Commit").press("Enter");
    }
    await expect(stage).toContainText("Everyone committed");
  };

  for (const [name, page] of Object.entries({ guest, cook })) {
    await page.goto(url);
    await page.getByRole("textbox", { name: "Your name" }).fill(name);
    await button(page, "Take a seat").click();
    await button(page, "Brief my agent").click();
    await region(page, "Your seat").waitFor();
  }
  expect(await guest.evaluate(() => isSecureContext)).toBe(false);
  await expect(guest.locator("[data-seat]")).toHaveCount(2);
  await expect(guest.getByRole("button", { name: /host|Abort|Delete|Sign out/ })).toHaveCount(0);

  await owner().call(advanceTable, { room });
  await commitAll();
  await guest.getByRole("button", { name: /^Give up/ }).tap();
  await button(guest, "Reopen it").tap();
  for (const page of [guest, cook])
    await expect(region(page, "The Table")).toContainText("gave up");
  await commitAll();

  const links = await guest
    .getByRole("link")
    .evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(
    links.filter((href) => !/^#|^\/rooms\/party\/sessions\/|^\/alliances$/.test(href!)),
  ).toEqual([]);
  await guest.goto(`/rooms/${room}/memory`);
  await guest.getByRole("link", { name: "Go to your Table" }).tap();
  await expect(stage).toContainText("Everyone committed");
  expect(devices.flatMap(({ faults }) => faults)).toEqual([]);
});

test("the owner signs in and gives out a token, whose page ends when it is revoked", async () => {
  for (const name of ["shop", "payroll"]) await owner().call(createRoom, { name });
  await owner().call(joinSession, { room: "shop", agent_handle: "scout" });
  const [{ page: host }, { page: member, faults }] = [await openDevice(), await openDevice()];

  await host.goto("/tokens");
  await signIn(host, "a guess");
  await expect(host.getByRole("main").getByRole("alert")).toContainText("not one of this Hall's");
  await expectAccessible(host);
  await signIn(host, ownerToken());
  await button(host, "New token").click();
  await host.getByLabel("Name", { exact: true }).fill("ada");
  await host.getByLabel("shop").check();
  await submitTwice(button(host, "Create token"));
  const token = await region(host, "New token").getByText("myc_").innerText();
  await expectAccessible(host);

  await member.goto("/rooms/shop");
  await signIn(member, token);
  await member.getByLabel("Write to the room").fill("Hello from the train");
  await button(member, "Send").click();
  await expect(region(member, "Activity")).toContainText(/ada.*Hello from the train/);
  await expect(member.getByRole("button", { name: /Delete this room|Drop a seat/ })).toHaveCount(0);
  await member.getByRole("link", { name: "Hall", exact: true }).click();
  await expect(region(member, "Rooms")).toContainText("shop");
  await expect(member.getByRole("main")).not.toContainText("payroll");
  expect(faults).toEqual([]);

  await button(host, "Revoke the token of ada").click();
  await button(host, "Revoke").click();
  await expect(member.getByRole("heading", { name: "Sign in" })).toBeVisible();

  await host.goto(new URL("/rooms/shop/memory?new", host.url()).href);
  await host.getByLabel("Text", { exact: true }).fill("A private draft");
  await button(host, "Sign out").click();
  await host.getByRole("heading", { name: "Sign in" }).waitFor();
  expect(await host.context().cookies()).toEqual([]);
  expect(await host.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("private");
});
