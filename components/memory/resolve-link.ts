import { memoryHref } from "@/components/ui/hrefs";
import { keyOfFile } from "@/lib/modules/memory/contract";

/** The page for a relative link in a note, if it leads to a markdown file. */
export function resolveLink(room: string, fromKey: string, link: string): string | undefined {
  try {
    const base = `room:/${fromKey.split("/").map(encodeURIComponent).join("/")}`;
    const { protocol, host, pathname } = new URL(link, base);
    const key = protocol === "room:" && !host && keyOfFile(decodeURIComponent(pathname.slice(1)));
    return key ? memoryHref(room, key) : undefined;
  } catch {
    return undefined;
  }
}
