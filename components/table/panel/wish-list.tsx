import type { ReactNode } from "react";

export type Wish = "like" | "open" | "avoid";

interface Props {
  readonly legend: string;
  /** Each row's wish is a form field, named by `nameOf`. */
  readonly nameOf: (item: string) => string;
  readonly items: readonly string[];
  readonly labels: Readonly<Record<Wish, string>>;
  readonly liked?: readonly string[] | null;
  readonly avoided?: readonly string[] | null;
}

const CHECKED: Record<Wish, string> = {
  like: "has-checked:bg-accent has-checked:text-on-accent",
  open: "has-checked:bg-card has-checked:text-ink has-checked:shadow-xs",
  avoid: "has-checked:bg-ink has-checked:text-paper",
};

/** Asks of each item whether it is welcome, in targets large enough for a thumb. */
export function WishList({ legend, nameOf, items, labels, liked, avoided }: Props): ReactNode {
  const savedWish = (item: string): Wish => {
    if (liked?.includes(item)) return "like";
    return avoided?.includes(item) ? "avoid" : "open";
  };
  return (
    <fieldset className="grid min-w-0 grid-cols-1 gap-2.5">
      <legend className="eyebrow mb-2 text-faint">{legend}</legend>
      {items.map((item) => (
        <div key={item} role="radiogroup" aria-label={item}>
          <p className="mb-1 font-medium">{item}</p>
          <div className="grid grid-cols-3 rounded-full bg-sunken p-0.5">
            {(["like", "open", "avoid"] as const).map((wish) => (
              <label
                key={wish}
                className={`relative grid min-h-9 place-items-center rounded-full text-xs font-medium text-soft outline-offset-2 outline-accent has-focus-visible:outline-2 ${CHECKED[wish]}`}
              >
                <input
                  type="radio"
                  name={nameOf(item)}
                  value={wish}
                  defaultChecked={wish === savedWish(item)}
                  className="absolute inset-0 size-full cursor-pointer opacity-0"
                />
                {labels[wish]}
              </label>
            ))}
          </div>
        </div>
      ))}
    </fieldset>
  );
}
