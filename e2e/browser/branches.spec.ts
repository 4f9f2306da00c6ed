import { reportEdits, reportForecast, takeLandingTurn } from "@/lib/modules/presence/contract";
import { expect, region, test, visit } from "./fixtures";

test("a conflict shows both sides' lines, and the branches say what can land", async ({
  page,
  server,
}) => {
  const clone = { root: "/projects/mill", host: "laptop" };
  const worktree = (branch: string, uncommitted: string[]) => ({
    path: `/projects/${branch}`,
    branch,
    files: ["cart.js"],
    uncommitted,
    ahead: 1,
    behind: 0,
  });
  const worktrees = [
    worktree("tax", ["cart.js"]),
    worktree("round", ["cart.js"]),
    worktree("docs", []),
  ];
  const sides = ["<b>taxed</b>", "rounded"].map((line) => ({ start: 4, count: 1, lines: [line] }));
  const files = [
    { path: "cart.js", kind: "contents", symbols: ["total"], hunks: [{ symbol: "total", sides }] },
  ];
  const conflict = {
    branches: ["tax", "round"],
    worktrees: ["/projects/tax", "/projects/round"],
    tried: true,
    files,
  };
  const report = (conflicts: (typeof conflict)[]) =>
    server.call(reportForecast, {
      ...clone,
      observed_ms: Date.now(),
      base: "main",
      worktrees,
      conflicts,
    });
  const notice = page.getByRole("note", { name: "Conflict" }).filter({ hasText: "cart.js" });
  const row = (text: string | RegExp) =>
    region(page, "mill").getByRole("listitem").filter({ hasText: text });

  await visit(page, "/");
  await server.call(reportEdits, {
    agent_id: "miller",
    root: clone.root,
    caller_root: "/projects/tax",
    paths: [],
  });
  await report([conflict]);
  await expect(notice).toContainText("tax (miller) and round conflict in cart.js (total, line 4).");
  await notice.getByText("Both sides’ lines").click();
  await expect(notice.getByText("<b>taxed</b>")).toBeVisible();
  await expect(
    region(page, "Working now").getByRole("listitem").filter({ hasText: "miller" }),
  ).toContainText(/tax.*Conflict.*1 uncommitted/);

  await page.getByRole("link", { name: "Branches" }).click();
  await expect(row("miller")).toContainText("Conflicts with round");
  await expect(row(/^docs/)).toContainText("Ready to land");
  await server.call(takeLandingTurn, { ...clone, id: "ticket", agent_id: "writer" });
  await expect(page.getByText("writer is landing.")).toBeVisible();

  await report([]);
  await expect(notice).toHaveCount(0);
  await region(page, "mill").getByRole("button", { name: "Forget" }).click();
  await expect(region(page, "mill")).toHaveCount(0);
});
