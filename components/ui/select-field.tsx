import { type ComponentProps, type ReactNode, useId } from "react";

type Props = ComponentProps<"select"> & {
  readonly label: string;
  readonly options: readonly string[];
};

export function SelectField({ label, options, ...select }: Props): ReactNode {
  const id = useId();
  return (
    <div className="grid grid-cols-1 gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <select id={id} className="field" {...select}>
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </div>
  );
}
