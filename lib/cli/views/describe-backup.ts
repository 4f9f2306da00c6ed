import type { Contents } from "@/lib/backup/operations";
import { count } from "../terminal/format";

export function describeContents({ rooms, files, rows }: Contents): string {
  return `${count(rooms, "room")}, ${count(files, "file")} and ${count(rows, "row")}`;
}
