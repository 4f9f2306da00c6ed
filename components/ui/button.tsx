import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const TONES = {
  primary: "bg-accent text-on-accent hover:bg-accent/90",
  plain: "border border-edge bg-card hover:bg-sunken",
  quiet: "text-soft hover:bg-ink/6 hover:text-ink",
  grave: "bg-ink text-paper hover:bg-ink/85",
};

const SIZES = {
  normal: "min-h-9 px-4 text-sm",
  small: "min-h-7 px-2.5 text-xs",
  icon: "size-8",
};

interface Look {
  readonly tone?: keyof typeof TONES;
  readonly size?: keyof typeof SIZES;
}

export function buttonClass({ tone = "plain", size = "normal" }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-full font-medium whitespace-nowrap transition-colors disabled:opacity-50 aria-busy:cursor-progress",
    TONES[tone],
    SIZES[size],
  );
}

/** `isBusy` ignores presses without disabling the button, which would drop the keyboard's focus. */
type Props = ComponentProps<"button"> & Look & { readonly isBusy?: boolean };

export function Button({ tone, size, isBusy, className, onClick, ...rest }: Props): ReactNode {
  const press: Props["onClick"] = (event) => {
    // The first click of a double one may have been answered already.
    const isRepeat = rest.type === "submit" && event.detail > 1;
    if (isBusy || isRepeat) event.preventDefault();
    else onClick?.(event);
  };
  return (
    <button
      type="button"
      aria-busy={isBusy}
      title={rest["aria-label"]}
      className={clsx(buttonClass({ tone, size }), className)}
      onClick={press}
      {...rest}
    />
  );
}
