import { useSearchParams } from "next/navigation";

const PARAMETER = "node";

/** The chosen node lives in the address, so that Back retraces a walk and a link shares it. */
export function useChosenNode(): string | undefined {
  return useSearchParams().get(PARAMETER) || undefined;
}

export function chooseNode(id: string | undefined): void {
  const url = new URL(location.href);
  if (id === undefined) url.searchParams.delete(PARAMETER);
  else url.searchParams.set(PARAMETER, id);
  if (url.href !== location.href) history.pushState(null, "", url);
}
