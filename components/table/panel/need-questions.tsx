import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { operationQuery } from "@/components/data/operation-query";
import { TextField } from "@/components/ui/text-field";
import {
  type Brief,
  type InferredWish,
  previewBrief,
  type TableView,
} from "@/lib/modules/sessions/contract";
import { needField } from "./read-brief";
import { savedWish, type Wish, WishList, WishRow } from "./wish-list";

const LABELS = { like: "Gladly", open: "If needed", avoid: "Rather not" };

const TYPING_PAUSE_MS = 400;

/** The note and the times come first, because they preset the answers under them. */
export function NeedQuestions({
  table,
  saved,
}: {
  table: TableView;
  saved: Brief | null;
}): ReactNode {
  const [note, setNote] = useState(saved?.note ?? "");
  const [slots, setSlots] = useState(saved?.slots ?? []);
  const [chosen, setChosen] = useState<ReadonlyMap<string, Wish>>(new Map());
  const inferred = useInferred(table.session, note, slots);

  return (
    <>
      <TextField
        name="note"
        label="A note for your agent"
        placeholder="I love baking, but I cannot carry much"
        maxLength={2000}
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
      {table.slots.length > 0 && <Slots offered={table.slots} ticked={slots} onChange={setSlots} />}
      <WishList legend="What would you take on?">
        {table.needs.map(({ title, time }) => {
          const own = chosen.get(title) ?? savedWish(title, saved ?? {});
          const read = inferred.find(({ need }) => need === title);
          const wish = own ?? read?.wish ?? "open";
          return (
            <WishRow
              key={title}
              item={title}
              aside={time}
              labels={LABELS}
              wish={wish}
              hint={read?.wish === wish ? read.why : undefined}
              onChange={(next) => setChosen(new Map(chosen).set(title, next))}
            >
              {/* A preset is not sent as a choice, so that it goes on following the note. */}
              {own && <input type="hidden" name={needField(title)} value={own} />}
            </WishRow>
          );
        })}
      </WishList>
      <TextField
        name="minutes"
        label="The most minutes you can give"
        type="number"
        inputMode="numeric"
        min={0}
        defaultValue={saved?.max_minutes ?? ""}
      />
    </>
  );
}

function useInferred(room: string, typed: string, slots: string[]): InferredWish[] {
  const [note, setNote] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => setNote(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const query = useQuery({
    ...operationQuery(previewBrief, { room, note, slots }),
    placeholderData: keepPreviousData,
    staleTime: "static",
  });
  return query.data?.inferred ?? [];
}

function Slots(props: {
  offered: readonly string[];
  ticked: readonly string[];
  onChange: (ticked: string[]) => void;
}): ReactNode {
  const { offered, ticked, onChange } = props;
  const toggle = (slot: string): void =>
    onChange(offered.filter((each) => ticked.includes(each) !== (each === slot)));
  return (
    <fieldset className="flex min-w-0 flex-wrap gap-2">
      <legend className="eyebrow mb-2 text-faint">When are you free?</legend>
      {offered.map((slot) => (
        <label
          key={slot}
          className="flex min-h-10 cursor-pointer items-center gap-2 rounded-full border border-edge px-3.5 has-checked:border-accent has-checked:bg-accent-wash"
        >
          <input
            type="checkbox"
            name="slot"
            value={slot}
            checked={ticked.includes(slot)}
            onChange={() => toggle(slot)}
          />
          {slot}
        </label>
      ))}
    </fieldset>
  );
}
