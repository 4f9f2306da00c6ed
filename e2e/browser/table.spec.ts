import { readFile } from "node:fs/promises";
import type { Browser, Locator, Page } from "@playwright/test";
import {
  advanceTable,
  commitToPlan,
  getTable,
  getTalk,
  joinSession,
  replyToTick,
  spawnSession,
} from "@/lib/modules/sessions/contract";
import { connectOverHttp } from "../support/mcp";
import { accept, takeSeats } from "./agents";
import { button, expect, expectAccessible, region, submitTwice, test, visit } from "./fixtures";

const MARKUP = "<img src=x onerror=alert(1)>";
const [FOOD, PLACE, INVITATIONS] = ["Buy the food", "Find a place", `Send invitations ${MARKUP}`];
const [ORGANISER, COOK, GUEST] = ["organiser", "cook", "<b>guest</b>"];

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const stage = (page: Page) => page.getByRole("status", { name: "Stage" });
const holdButton = (page: Page) => button(page, "Hold to commit to A");

async function openPage(browser: Browser, options = {}) {
  return (await browser.newContext(options)).newPage();
}

async function sitDown(page: Page, link: string, name: string) {
  await page.goto(link);
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await button(page, "Take a seat").click();
  await page.getByRole("form", { name: "Your brief" }).waitFor();
}

async function brief(page: Page, wishes: Record<string, string>) {
  for (const [item, wish] of Object.entries(wishes)) {
    await page.getByRole("radiogroup", { name: item }).getByLabel(wish).check();
  }
  await button(page, "Brief my agent").click();
  await region(page, "Your seat").waitFor();
}

async function commitByKeyboard(page: Page) {
  await holdButton(page).press("Enter");
  await button(page, "Commit").press("Enter");
}

async function holdByMouse(page: Page) {
  await holdButton(page).hover();
  await page.mouse.down();
  await expect(holdButton(page)).toHaveCount(0);
  await page.mouse.up();
}

async function holdByTouch(page: Page) {
  await holdButton(page).scrollIntoViewIfNeeded();
  const { x, y, height } = await boxOf(holdButton(page));
  const touch = await page.context().newCDPSession(page);
  const touchPoints = [{ x: x + 60, y: y + height / 2 }];
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await expect(holdButton(page)).toHaveCount(0);
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function boxOf(locator: Locator) {
  return (await locator.boundingBox())!;
}

test("three people divide a get-together and commit, and a task given up is reopened alone", async ({
  page: organiser,
  browser,
  server,
  room,
}) => {
  const [cook, guest] = [await openPage(browser), await openPage(browser, PHONE)];
  const owners = async () => {
    const { needs } = await server.call(getTable, { room });
    return new Map(needs.map(({ title, owner }) => [title, owner]));
  };
  const plan = () => readFile(`${server.dataDir}/rooms/${room}/plan/tasks.md`, "utf8");

  await test.step("the organiser opens a Table, and everyone briefs their agent", async () => {
    await visit(organiser, `/rooms/${room}`);
    await button(organiser, "Open a Table").click();
    await organiser.getByLabel("The goal").fill(`A get-together ${MARKUP}`);
    for (const [index, need] of [FOOD, PLACE, INVITATIONS].entries()) {
      await organiser.getByLabel(`Need ${index + 1}`, { exact: true }).fill(need);
    }
    await organiser.getByLabel("Times to meet").fill("Saturday, Sunday");
    await button(organiser, "Open the Table").click();
    await expect(organiser.getByRole("img", { name: "QR code" })).toBeVisible();
    const link = await region(organiser, "Invite").getByText("/join/").innerText();

    await Promise.all([sitDown(cook, link, COOK), sitDown(guest, link, GUEST)]);
    await expect(region(organiser, "The Table")).toContainText("left to take a seat");
    await sitDown(organiser, link, ORGANISER);
    await expectAccessible(organiser);
    await guest.getByLabel("A note for your agent").fill(`My back hurts ${MARKUP}`);
    for (const page of [organiser, cook, guest]) await page.getByLabel("Sunday").check();
    await Promise.all([
      brief(organiser, { [PLACE]: "Gladly" }),
      brief(cook, { [PLACE]: "Gladly" }),
      brief(guest, { [FOOD]: "Rather not", [INVITATIONS]: "Gladly" }),
    ]);
  });

  await test.step("the agents talk, and their offers change", async () => {
    await guest.getByLabel("Say something").fill(`I can only do mornings ${MARKUP}`);
    await button(guest, "Say").tap();
    await expect(region(guest, "Talk")).toContainText("Your agent will say");
    await button(organiser, "Start now").click();

    await expect(stage(organiser)).toContainText("Time to choose a plan");
    await expect(region(cook, "Talk")).toContainText(`mornings ${MARKUP}`);
    await expect(region(cook, "Talk")).toContainText("Offers that the talk changed");
    await expect(region(cook, "The Table")).toContainText("All can make Sunday");
    await expect(region(guest, "Talk")).not.toContainText("Your agent will say");
    expect(await cook.content()).not.toContain("My back hurts");
    await expect(cook.locator("main img, main b")).toHaveCount(0);
    await expectAccessible(organiser);
  });

  await test.step("a short press commits nothing, and three long ones write the plan", async () => {
    await holdButton(guest).tap();
    await holdButton(cook).click({ delay: 300 });
    await expect(region(cook, "Plans")).toContainText("Hold until it fills");
    // This takes as long as either of those presses would have needed.
    await holdByMouse(organiser);
    expect((await server.call(getTable, { room })).choices).toMatchObject([{ seat: ORGANISER }]);
    await expect(region(guest, "Plans")).toContainText(`Chosen by ${ORGANISER}`);

    await Promise.all([holdByMouse(cook), holdByTouch(guest)]);
    await expect(stage(guest)).toContainText("Everyone committed to plan A");
    const agreed = await owners();
    expect(new Set(agreed.values())).toEqual(new Set([ORGANISER, COOK, GUEST]));
    expect(await plan()).toContain(`${FOOD}: @${agreed.get(FOOD)}`);
    expect(await plan()).toContain(`${PLACE}: @${agreed.get(PLACE)}`);
  });

  await test.step("after the plans, the Say box is chat", async () => {
    await cook.getByLabel("Say something").fill("See you on Sunday");
    await submitTwice(button(cook, "Say"));
    await expect(region(guest, "Talk")).toContainText(/chat\s*See you on Sunday/);
  });

  await test.step("the replay goes back to before anyone had spoken", async () => {
    await cook.getByRole("slider", { name: "Step" }).press("Home");
    await expect(cook.locator("[data-seat]")).toHaveCount(1);
    await expect(region(cook, "Talk")).toContainText("Nobody has said anything");
    await cook.getByRole("slider", { name: "Step" }).press("End");
    await expect(cook.locator("[data-seat]")).toHaveCount(3);
  });

  await test.step("the guest gives up a task, and only that one finds a new owner", async () => {
    const before = await owners();
    await button(guest, `Give up ${INVITATIONS}`).tap();
    await button(guest, "Reopen it").tap();
    for (const page of [organiser, cook, guest]) {
      await expect(region(page, "The Table")).toContainText(`${GUEST} gave up`);
      await commitByKeyboard(page);
    }
    await expect(stage(guest)).toContainText("Everyone committed to plan A");

    const after = await owners();
    expect([ORGANISER, COOK]).toContain(after.get(INVITATIONS));
    expect(after).toEqual(new Map([...before, [INVITATIONS, after.get(INVITATIONS)]]));
    expect(await plan()).toContain(`${FOOD}: @${before.get(FOOD)}`);
    expect(await guest.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  await test.step("the room's activity tells the talk in sentences", async () => {
    const { thread } = await server.call(getTalk, { room });
    await organiser.getByRole("link", { name: "Add a task" }).click();
    await expect(region(organiser, "Activity")).toContainText(thread.at(-1)!.text);
    await expect(region(organiser, "Activity")).toContainText(`${COOK} chose plan A.`);
  });

  await test.step("a task that is ticked leads to its decision, and cannot be given up", async () => {
    const [need] = [...(await owners())].find(([, owner]) => owner === COOK)!;
    await expect(button(cook, `Give up ${need}`)).toBeVisible();
    await expect(region(organiser, "Plan")).not.toContainText("(decision");
    await expect(organiser.getByRole("link", { name: /^agreed/ })).toHaveCount(3);
    await organiser.getByRole("checkbox", { name: need.slice(0, FOOD.length) }).check();
    await expect(button(cook, `Give up ${need}`)).toHaveCount(0);
  });

  await Promise.all([cook.context().close(), guest.context().close()]);
});

test("a note and a time preset the brief, and what all decline is nobody's until it is reopened", async ({
  page,
  browser,
  room,
}) => {
  const [TABLES, CLEAN, WASH] = ["Carry the heavy tables", "Clean up", "Wash the glasses"];
  const row = (need: string) => page.getByRole("radiogroup", { name: need });
  await visit(page, `/rooms/${room}`);
  await button(page, "Open a Table").click();
  await page.getByLabel("The goal").fill("The street party");
  for (const [index, need] of [TABLES, CLEAN, WASH].entries()) {
    await page.getByLabel(`Need ${index + 1}`, { exact: true }).fill(need);
  }
  await page.getByLabel("Time for need 2").fill("Evening");
  await page.getByLabel("Times to meet").fill("Morning, Evening");
  await page.getByLabel("Seat me too").check();
  await button(page, "Open the Table").click();

  await page.getByLabel("A note for your agent").fill("I cannot carry heavy things");
  await page.getByRole("checkbox", { name: "Morning" }).check();
  await expect(row(TABLES)).toContainText("You wrote “I cannot carry heavy things”");
  for (const need of [TABLES, CLEAN])
    await expect(row(need).getByLabel("Rather not")).toBeChecked();
  const link = page.url();
  await brief(page, { [CLEAN]: "If needed", [WASH]: "Rather not" });
  const guest = await openPage(browser, PHONE);
  await sitDown(guest, link, COOK);
  await brief(guest, { [WASH]: "Rather not" });
  await button(page, "Start now").click();
  for (const each of [page, guest]) await commitByKeyboard(each);

  await expect(page.getByRole("list", { name: "Your tasks" })).toHaveText(new RegExp(`^${CLEAN}`));
  await expect(guest.getByRole("list", { name: "Your tasks" })).not.toContainText(WASH);
  await guest.goto("about:blank");
  await button(page, `Reopen ${WASH}`).click();
  await button(page, "Reopen it").click();
  await expect(region(page, "The Table")).toContainText("which nobody had taken");
  await guest.goto(link);
  await expect(holdButton(guest)).toBeVisible();

  await button(page, "Drop a seat").click();
  await expect(page.getByRole("dialog")).toContainText("it ends with no agreement");
  await page.getByRole("combobox", { name: "Seat" }).selectOption(COOK);
  await button(page, "Drop seat and end").click();
  await expect(guest.getByText("The host has dropped your seat")).toBeVisible();
  await expect(button(guest, "Close the Table")).toHaveCount(0);
  await guest.context().close();
});

test("options keep their commas, a bubble follows its seat, and the owner settles in place of a drop", async ({
  page,
  server,
  room,
}) => {
  await visit(page, `/rooms/${room}`);
  await button(page, "Start a session").click();
  await page.getByLabel("What is to be decided").fill("The budget");
  await page.getByLabel("Issue 1", { exact: true }).fill("budget");
  await page.getByLabel("Options for issue 1").fill("$1,000, $2,500");
  await expect(page.getByRole("dialog")).toContainText("2 options");
  await page.getByLabel("Who must join").fill("planner, reviewer");
  await button(page, "Open session").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  const offer = { budget: "$2,500" };
  const tasks = [{ issue: "budget", option: "$2,500", text: "Book the band @planner" }];
  await server.call(joinSession, { room, agent_handle: "planner", tasks });
  const { short_id } = await server.call(joinSession, { room, agent_handle: "reviewer" });
  const reply = (handle: string, fields: object) =>
    server.call(replyToTick, { room, handle, action: "reject", ...fields });
  await reply("planner", { action: "counter_offer", offer, reasoning: "Too little" });
  await reply("reviewer", {});
  await reply("planner", { action: "accept" });
  await visit(page, `/rooms/${room}/sessions/${short_id}`);
  await expect(page.locator("[data-bubble=planner]")).toContainText("The offer of round 2");
  await expect(region(page, "What the options mean")).toContainText("Book the band");

  await button(page, "Add terms or tasks").click();
  await page.getByLabel("Tasks if it is chosen").fill("Pay the deposit (after Book)");
  await button(page, "Add to the option").click();
  await button(page, "Drop a seat").click();
  await button(page, "Settle it instead").click();
  await button(page, "Settle session").click();
  await expect(stage(page)).toContainText("Decided");
  await expect(region(page, "What the options mean")).toContainText("after Book the band");
});

test("a person takes a seat on plain issues, briefs their agent and answers from the Table", async ({
  page,
  server,
  room,
}) => {
  const issues = { queue: ["postgres", "redis"] };
  const { short_id } = await server.call(spawnSession, { room, topic: "Pick a queue", issues });
  await takeSeats(server, room, ["planner"]);
  await visit(page, `/rooms/${room}/sessions/${short_id}`);
  await button(page, "Take a seat as owner").click();
  await brief(page, { postgres: "Prefer" });
  await button(page, "Start now").click();

  await accept(server, room, { planner: { reasoning: "One server fewer to run" } });
  await expect(page.locator("[data-seat=planner]")).toContainText("accepts");
  await expect(page.locator("[data-bubble=planner]")).toContainText("One server fewer to run");
  await region(page, "Your seat").getByRole("button", { name: "Answer" }).click();
  await button(page, "Send answer").click();
  await expect(stage(page)).toContainText("Consensus");
});

test("a person edits one offer and withdraws another for good, and the host closes the Table", async ({
  page,
  server,
  room,
}) => {
  const needs = [{ title: FOOD }, { title: PLACE }];
  const { short_id } = await server.call(spawnSession, { room, topic: "A picnic", needs });
  await server.call(joinSession, { room, agent_handle: "planner" });
  await visit(page, `/rooms/${room}/sessions/${short_id}`);
  await sitDown(page, await region(page, "Invite").getByText("/join/").innerText(), COOK);
  await brief(page, { [FOOD]: "Gladly", [PLACE]: "Gladly" });
  for (const from of ["join", "brief"] as const) await server.call(advanceTable, { room, from });

  await page.getByText("Your offers", { exact: true }).click();
  await button(page, `Withdraw from ${PLACE}`).click();
  await button(page, `Edit your offer on ${FOOD}`).click();
  await page.getByLabel("Minutes it would take you").fill("25");
  await button(page.getByRole("dialog"), "Offer").click();
  await expect
    .poll(async () => (await server.call(getTable, { room })).offers)
    .toMatchObject([{ seat: COOK, need: FOOD, minutes: 25 }]);

  await server.call(advanceTable, { room, from: "offers" });
  await commitByKeyboard(page);
  const { plans } = await server.call(commitToPlan, { room, handle: "planner", plan: "A" });
  expect(plans).toMatchObject([{ uncovered: [PLACE] }]);
  await button(page, "I am the host").click();
  await button(page, "Close the Table").click();
  await button(page, "Close and erase").click();
  await expect(region(page, "Your seat")).toContainText("your private answers are erased");
});

test("a person whose own agent has gone quiet passes its turn in the talk", async ({
  page,
  server,
  room,
}) => {
  const { short_id } = await server.call(spawnSession, { room, needs: [{ title: FOOD }] });
  await server.call(joinSession, { room, agent_handle: "planner" });
  await visit(page, `/rooms/${room}/sessions/${short_id}`);
  await sitDown(page, await region(page, "Invite").getByText("/join/").innerText(), COOK);
  await brief(page, {});
  const agent = await connectOverHttp(server, { room, handle: COOK });
  await agent.call("table", { action: "offer", need: FOOD, minutes: 20 });
  await agent.client.close();
  for (const from of ["join", "brief", "offers"] as const) {
    await server.call(advanceTable, { room, from });
  }

  await button(page, "Pass").click();

  await expect(stage(page)).toContainText("Time to choose a plan");
  expect((await server.call(getTalk, { room })).thread).toEqual([]);
});
