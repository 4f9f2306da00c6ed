import AxeBuilder from "@axe-core/playwright";
import {
  type BrowserContext,
  expect,
  type Locator,
  type Page,
  type Request,
  test as base,
} from "@playwright/test";
import { TestServer } from "../support/test-server";

export { expect };

export const test = base.extend<{ room: string; watchdog: void }, { server: TestServer }>({
  server: [
    async ({}, provide) => {
      const server = new TestServer({ MYCELIUM_TALK_PAUSE_S: "0" });
      await server.start();
      await provide(server);
      await server.dispose();
    },
    { scope: "worker", timeout: 120_000 },
  ],

  baseURL: ({ server }, provide) => provide(server.url),

  room: async ({ server }, provide) => {
    const room = await server.newRoom();
    await provide(room);
    await server.request("DELETE", `/api/rooms/${room}`);
  },

  /** Fails any test in which a page throws, opens an alert, breaks its policy or calls out. */
  watchdog: [
    async ({ context }, provide) => {
      const faults: string[] = [];
      context.on("weberror", (error) => faults.push(String(error.error())));
      context.on("dialog", (dialog) => {
        if (dialog.type() === "beforeunload") return void dialog.accept();
        faults.push(`alert: ${dialog.message()}`);
        void dialog.dismiss();
      });
      context.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") faults.push(request.url());
      });
      await context.addInitScript(() =>
        addEventListener("securitypolicyviolation", (event) => {
          throw new Error(`policy: ${event.blockedURI}`);
        }),
      );
      if (process.env.SLOW_PAGES) await slowDown(context);
      await provide();
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** Holds each answer back for a while, which brings out the races that a busy machine would. */
function slowDown(context: BrowserContext) {
  return context.addInitScript((mostMs) => {
    const send = window.fetch;
    window.fetch = async (...request) => {
      const response = await send(...request);
      await new Promise((resolve) => setTimeout(resolve, Math.random() ** 3 * mostMs));
      return response;
    };
  }, Number(process.env.SLOW_PAGES));
}

/** Resolves once the page is on the stream and has nothing left to load. */
export async function visit(page: Page, address: string) {
  await page.goto(address);
  await expect(page.getByTestId("connection")).toHaveText("Live");
  await expect(page.getByRole("status", { name: /^Loading/ })).toHaveCount(0);
}

export const region = (page: Page, name: string) => page.getByRole("region", { name });

export const button = (scope: Pick<Page, "getByRole">, name: string) =>
  scope.getByRole("button", { name, exact: true });

/** Presses a form's button twice before the page can redraw. It must send one request. */
export async function submitTwice(submit: Locator) {
  const page = submit.page();
  const posts: string[] = [];
  const note = (request: Request) => request.method() === "POST" && posts.push(request.url());
  page.on("request", note);
  const answered = page.waitForResponse((response) => response.request().method() === "POST");
  await submit.evaluate((element: HTMLElement) => [element.click(), element.click()]);
  await answered;
  page.off("request", note);
  expect(posts).toHaveLength(1);
}

/** Light on a wide screen, then dark on a phone, where nothing may stick out sideways. */
export async function expectAccessible(page: Page) {
  for (const [colorScheme, width] of [
    ["dark", 390],
    ["light", 1440],
  ] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(found, `${page.url()}, ${colorScheme}`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
}
