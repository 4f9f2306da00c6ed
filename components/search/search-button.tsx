import { Search } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { SearchDialog } from "./search-dialog";

/** The header's way into search, from any page. */
export function SearchButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const isShortcut = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
      if (!isShortcut || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <>
      <button
        type="button"
        aria-label="Search the Hall"
        aria-haspopup="dialog"
        aria-keyshortcuts="Control+K Meta+K"
        onClick={() => setOpen(true)}
        className="flex h-8 w-8 shrink-0 items-center justify-center gap-2 rounded-full text-sm text-soft hover:bg-ink/6 md:mr-1 md:w-56 md:border md:border-edge md:bg-card md:px-3"
      >
        <Search />
        <span className="mr-auto max-md:hidden">Search</span>
        <kbd className="font-sans text-xs text-faint max-md:hidden">Ctrl K</kbd>
      </button>
      {isOpen && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}
