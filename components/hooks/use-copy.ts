import { type RefObject, useState } from "react";

interface Copying {
  readonly isCopied: boolean;
  readonly onClick: () => void;
  readonly onBlur: () => void;
}

/** For a button that copies `text`, which the element in `shown` displays. */
export function useCopy(text: string, shown: RefObject<HTMLElement | null>): Copying {
  const [isCopied, setCopied] = useState(false);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Without the clipboard, selecting it is the next best thing.
      if (shown.current) getSelection()?.selectAllChildren(shown.current);
    }
  };

  return { isCopied, onClick: () => void copy(), onBlur: () => setCopied(false) };
}
