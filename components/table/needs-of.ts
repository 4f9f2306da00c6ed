import type { TableView } from "@/lib/modules/sessions/contract";

/** What a seat has committed to. */
export function needsOf({ needs }: TableView, handle: string): string[] {
  return needs.filter(({ owner }) => owner === handle).map(({ title }) => title);
}
