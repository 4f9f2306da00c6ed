import { type ComponentProps, type ReactNode, useId } from "react";

type Props = ComponentProps<"input"> & { readonly label: string; readonly hint?: string };

export function TextField({ label, hint, ...input }: Props): ReactNode {
  const id = useId();
  return (
    <div className="grid content-start gap-1.5 text-sm">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <input
        id={id}
        className="field"
        autoComplete="off"
        aria-describedby={hint && `${id}-hint`}
        {...input}
      />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-faint">
          {hint}
        </p>
      )}
    </div>
  );
}
