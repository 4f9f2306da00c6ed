import { abortNegotiation, sayLine, spawnSession } from "@/lib/modules/sessions/contract";
import { takeSeats } from "./agents";
import { expect, test, visit } from "./fixtures";

const LONGEST_LINE = "A line that goes on and on. ".repeat(10);

/** Runs in the page. Names what overlaps, and what the newest beam's tip touches. */
function surveyBoard() {
  const parts = [
    ...document.querySelectorAll<HTMLElement>("[data-seat], [data-bubble], [data-goal]"),
  ];
  const boxes = parts.map((part) => ({
    name: { ...part.dataset },
    box: part.getBoundingClientRect(),
  }));
  const meet = (a: DOMRect, b: DOMRect) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  const beam = [...document.querySelectorAll<SVGPolylineElement>("[data-beam]")].at(-1)!;
  const tip = beam.getPointAtLength(beam.getTotalLength()).matrixTransform(beam.getScreenCTM()!);
  return {
    overlapping: boxes
      .filter((a) => boxes.some((b) => a !== b && meet(a.box, b.box)))
      .map(({ name }) => name),
    beamEndsAt: boxes
      .filter(({ box }) => meet(box, new DOMRect(tip.x - 1, tip.y - 1, 2, 2)))
      .map(({ name }) => name),
    pageWidth: document.documentElement.scrollWidth,
  };
}

test("nothing overlaps with 2, 3, 6 or 12 seats that all say the longest line", async ({
  page,
  server,
  room,
}) => {
  for (const count of [2, 3, 6, 12]) {
    const handles = Array.from(
      { length: count },
      (_, index) => `an-agent-with-a-long-name-${index}`,
    );
    const issues = { queue: ["postgres", "redis"] };
    const { short_id } = await server.call(spawnSession, { room, topic: LONGEST_LINE, issues });
    await takeSeats(server, room, handles);
    const hearer = handles[Math.floor(count / 2) - 1];
    for (const handle of handles) {
      const to = handle === hearer ? "room" : hearer;
      await server.call(sayLine, { room, handle, to, intent: "trade", text: LONGEST_LINE });
    }

    await visit(page, `/rooms/${room}/sessions/${short_id}`);
    await expect(page.locator("[data-seat]")).toHaveCount(count);
    for (const width of [390, 1440]) {
      await page.setViewportSize({ width, height: 900 });
      await expect
        .poll(() => page.evaluate(surveyBoard))
        .toEqual({ overlapping: [], beamEndsAt: [{ seat: hearer }], pageWidth: width });
    }
    await server.call(abortNegotiation, { room });
  }
});
