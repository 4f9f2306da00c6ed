import type { Draft } from "@/components/memory/editor/draft";
import { useStored } from "./use-stored";

/** An unsaved edit, which outlasts a reload and a visit to another page. */
export function useDraft(
  room: string,
  key: string,
): readonly [draft: Draft | undefined, setDraft: (draft?: Draft) => void] {
  const [stored, store] = useStored(`draft:${room}/${key}`, "sessionStorage");
  return [
    stored === undefined ? undefined : (JSON.parse(stored) as Draft),
    (draft) => store(draft && JSON.stringify(draft)),
  ];
}
