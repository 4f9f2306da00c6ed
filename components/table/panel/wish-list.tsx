import { type ReactNode, useId } from "react";
import type { Brief } from "@/lib/modules/sessions/contract";

export type Wish = "like" | "open" | "avoid";

export function savedWish(
  item: string,
  { like, avoid, neutral }: Pick<Brief, "like" | "avoid" | "neutral">,
): Wish | undefined {
  if (like?.includes(item)) return "like";
  if (avoid?.includes(item)) return "avoid";
  return neutral?.includes(item) ? "open" : undefined;
}

export function WishList({ legend, children }: { legend: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-2.5">
      <legend className="eyebrow mb-2 text-faint">{legend}</legend>
      {children}
    </fieldset>
  );
}

interface RowProps {
  readonly item: string;
  readonly aside?: string;
  /** Why the wish is preset, or what the item means. */
  readonly hint?: string;
  readonly labels: Readonly<Record<Wish, string>>;
  readonly wish: Wish;
  readonly onChange: (wish: Wish) => void;
  readonly children?: ReactNode;
}

const CHECKED: Record<Wish, string> = {
  like: "has-checked:bg-accent has-checked:text-on-accent",
  open: "has-checked:bg-card has-checked:text-ink has-checked:shadow-xs",
  avoid: "has-checked:bg-ink has-checked:text-paper",
};

/** Asks whether an item is welcome, in targets large enough for a thumb. */
export function WishRow(props: RowProps): ReactNode {
  const { item, aside, hint, labels, wish, onChange, children } = props;
  const name = useId();
  return (
    <div role="radiogroup" aria-label={item}>
      <p className="mb-1 font-medium">
        {item} {aside && <span className="text-xs font-normal text-faint">· {aside}</span>}
      </p>
      <div className="grid grid-cols-3 rounded-full bg-sunken p-0.5">
        {(["like", "open", "avoid"] as const).map((each) => (
          <label
            key={each}
            className={`relative grid min-h-9 place-items-center rounded-full text-xs font-medium text-soft outline-offset-2 outline-accent has-focus-visible:outline-2 ${CHECKED[each]}`}
          >
            <input
              type="radio"
              name={name}
              checked={each === wish}
              onChange={() => onChange(each)}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            {labels[each]}
          </label>
        ))}
      </div>
      <p aria-live="polite" className="text-xs text-soft not-empty:mt-1">
        {hint}
      </p>
      {children}
    </div>
  );
}
