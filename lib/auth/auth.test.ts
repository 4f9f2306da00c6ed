import { describe, expect, test } from "vitest";
import { useHall } from "@/lib/testing/use-hall";
import { limitTries } from "./limit-tries";

const app = useHall();

describe("wrong guesses", () => {
  const limit = { secret: "code", wrongTries: 3, windowS: 600 };
  const guess = (address: string, found?: string) =>
    limitTries(app.hall, limit, { address }, async () => found).catch((error) => error.body);
  const guessTogether = (count: number, address: string, found?: string) =>
    Promise.all(Array.from({ length: count }, () => guess(address, found)));

  test("are counted exactly when sent together, and shut out that address alone", async () => {
    const answers = await guessTogether(10, "192.0.2.1");

    expect(answers.filter((answer) => answer === undefined)).toHaveLength(3);
    expect(await guess("::ffff:192.0.2.1", "right")).toMatchObject({
      code: "too_many_tries",
      retry_after_s: expect.any(Number),
    });
    expect(await guess("192.0.2.2", "right")).toBe("right");
  });

  test("do not include right ones", async () => {
    expect(await guessTogether(10, "192.0.2.3", "right")).toEqual(Array(10).fill("right"));
  });

  test("are counted for a whole IPv6 network", async () => {
    for (const last of [1, 2, 3]) await guess(`2001:db8:0:1::${last}`);

    expect(await guess("2001:db8:0:1:ffff::9")).toMatchObject({ code: "too_many_tries" });
    expect(await guess("2001:db8:0:2::1")).toBeUndefined();
  });

  test("are forgotten when their window ends", async () => {
    await guessTogether(3, "192.0.2.4");
    await app.hall.db.prisma.wrongTries.updateMany({ data: { expire: new Date(0) } });

    expect(await guess("192.0.2.4", "right")).toBe("right");
  });
});
