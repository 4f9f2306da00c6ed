import { type ReactNode, useId } from "react";

interface Props<Value extends string> {
  readonly label: string;
  readonly options: Readonly<Partial<Record<Value, string>>>;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export function Segmented<Value extends string>(props: Props<Value>): ReactNode {
  const { label, options, value, onChange } = props;
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="flex shrink-0 rounded-full bg-sunken p-0.5"
    >
      {(Object.keys(options) as Value[]).map((option) => (
        <label
          key={option}
          className="relative rounded-full px-2.5 py-1 text-xs font-medium text-soft outline-accent has-checked:bg-card has-checked:text-ink has-checked:shadow-xs has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
