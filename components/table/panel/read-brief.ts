import type { Brief } from "@/lib/modules/sessions/contract";
import type { Wish } from "./wish-list";

export const needField = (need: string): string => `need ${need}`;

export const optionField = (issue: string, option: string): string =>
  JSON.stringify([issue, option]);

/** Wishes in the person's own words, given through another door, are kept as they are. */
export function readNeedsBrief(form: FormData, needs: string[], saved: Brief | null): Brief {
  const wished = (wish: "like" | "avoid"): string[] => [
    ...needs.filter((need) => form.get(needField(need)) === wish),
    ...(saved?.[wish] ?? []).filter((words) => !needs.includes(words)),
  ];
  const slots = form.getAll("slot").map(String);
  return {
    like: wished("like"),
    avoid: wished("avoid"),
    neutral: needs.filter((need) => form.get(needField(need)) === "open"),
    max_minutes: form.get("minutes") ? Number(form.get("minutes")) : null,
    slots: slots.length > 0 ? slots : null,
    note: String(form.get("note")).trim() || null,
  };
}

export function readIssuesBrief(form: FormData, agenda: [string, string[]][]): Brief {
  const wished = (wish: Wish): Record<string, string[]> => {
    const byIssue = agenda.map(([issue, options]): [string, string[]] => [
      issue,
      options.filter((option) => form.get(optionField(issue, option)) === wish),
    ]);
    return Object.fromEntries(byIssue.filter(([, options]) => options.length > 0));
  };
  return {
    preferences: { ranking: wished("like"), never: wished("avoid") },
    note: String(form.get("note")).trim() || null,
  };
}
