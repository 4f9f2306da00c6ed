import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { LIMITS } from "@/lib/platform/config/limits";
import { Understood } from "./understood";

export interface Column {
  readonly name: string;
  /** The row's number follows it. */
  readonly label: string;
  readonly placeholder: string;
  readonly type?: "number";
  /** For a cell that takes a list: what one of its items is called. */
  readonly listOf?: string;
}

interface Props {
  readonly legend: string;
  readonly hint: string;
  readonly columns: readonly Column[];
  readonly rowClass: string;
  readonly rowsAtFirst: number;
  readonly addLabel: string;
}

const ROWS = Array.from({ length: LIMITS.issues }, (_, index) => index + 1);

/** The cells of each row that has something in it. */
export function readRows(columns: readonly Column[], field: (name: string) => string): string[][] {
  return ROWS.map((row) => columns.map(({ name }) => field(`${name} ${row}`))).filter((cells) =>
    cells.some(Boolean),
  );
}

export function FieldRows(props: Props): ReactNode {
  const { legend, hint, columns, rowClass, rowsAtFirst, addLabel } = props;
  const [count, setCount] = useState(rowsAtFirst);
  const [lists, setLists] = useState<Readonly<Record<number, string>>>({});
  const noun = columns.find(({ listOf }) => listOf)?.listOf;
  return (
    <fieldset className="grid min-w-0 gap-2">
      <legend className="font-medium">{legend}</legend>
      <p className="text-xs text-faint">{hint}</p>
      {ROWS.slice(0, count).map((row) => (
        <div key={row} className={`grid gap-2 ${rowClass}`}>
          {columns.map(({ name, label, listOf, ...input }, index) => (
            <input
              key={name}
              name={`${name} ${row}`}
              aria-label={`${label} ${row}`}
              autoFocus={row > rowsAtFirst && index === 0}
              className="field"
              onChange={(event) => listOf && setLists({ ...lists, [row]: event.target.value })}
              {...input}
            />
          ))}
          {noun && <Understood text={lists[row] ?? ""} noun={noun} />}
        </div>
      ))}
      {count < ROWS.length && (
        <Button
          tone="quiet"
          size="small"
          className="justify-self-start"
          onClick={() => setCount(count + 1)}
        >
          <Plus /> {addLabel}
        </Button>
      )}
    </fieldset>
  );
}
