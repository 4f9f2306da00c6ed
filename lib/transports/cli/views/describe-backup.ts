import type { Contents } from "@/lib/modules/backup/contract";
import { count } from "@/lib/platform/text/format";

export function describeContents({ rooms, files, rows }: Contents): string {
  return `${count(rooms, "room")}, ${count(files, "file")} and ${count(rows, "row")}`;
}
