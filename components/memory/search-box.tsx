import { usePathname, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";

const TYPING_PAUSE_MS = 200;

/** The query lives in the address, so that Back returns to the results. */
export function SearchBox(): ReactNode {
  const query = useSearchParams().get("q") ?? "";
  const pathname = usePathname();
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);

  useEffect(() => {
    if (input.current && document.activeElement !== input.current) input.current.value = query;
  }, [query, pathname]);

  useEffect(() => () => clearTimeout(pause.current), [pathname]);

  const search = (text: string): void => {
    const url = new URL(location.href);
    if (text) url.searchParams.set("q", text);
    else url.searchParams.delete("q");
    history.replaceState(null, "", url);
  };

  return (
    <input
      ref={input}
      type="search"
      aria-label="Search memory"
      placeholder="Ask in your own words"
      maxLength={1000}
      onChange={({ target }) => {
        clearTimeout(pause.current);
        pause.current = setTimeout(() => search(target.value), TYPING_PAUSE_MS);
      }}
      className="field rounded-full pl-10"
    />
  );
}
