import { useEffect } from "react";
import { type Draft, isEdited } from "@/components/memory/editor/draft";
import { useLogin } from "./use-login";
import { listStored, useStored } from "./use-stored";

const PREFIX = "draft:note:";

/** An unsaved edit, which outlasts a reload and a visit to another page. It is one login's alone. */
export function useDraft(
  room: string,
  key: string,
): readonly [draft: Draft | undefined, setDraft: (draft?: Draft) => void] {
  const [stored, store] = useStored(`${usePrefix()}${room}/${key}`, "sessionStorage");
  return [
    stored === undefined ? undefined : (JSON.parse(stored) as Draft),
    (draft) => store(draft && JSON.stringify(draft)),
  ];
}

/** Has the browser ask before it closes a tab that holds an unsaved edit, whatever page it shows. */
export function useDraftGuard(): void {
  const prefix = usePrefix();
  useEffect(() => {
    const guard = (event: BeforeUnloadEvent): void => {
      const drafts = listStored(prefix).map((stored) => JSON.parse(stored) as Draft);
      if (drafts.some(isEdited)) event.preventDefault();
    };
    addEventListener("beforeunload", guard);
    return () => removeEventListener("beforeunload", guard);
  }, [prefix]);
}

function usePrefix(): string {
  const login = useLogin();
  return `${PREFIX}${JSON.stringify([login?.role, login?.handle])}:`;
}
