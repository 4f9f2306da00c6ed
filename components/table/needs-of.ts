import type { TableView } from "@/lib/table/schemas/table";

/** What a seat has committed to. */
export function needsOf({ needs }: TableView, handle: string): string[] {
  return needs.filter(({ owner }) => owner === handle).map(({ title }) => title);
}
