import { type QueryClient, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { client } from "@/components/data/client";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { useAction } from "./use-action";
import { ACTIVITY } from "./use-activity";

/** Calls an operation that changes something. It is pending until the page shows the change. */
export function useOperation<Op extends Operation>(
  operation: Op,
): UseMutationResult<OutputOf<Op>, Error, InputOf<Op>> {
  const queryClient = useQueryClient();
  return useAction({
    mutationFn: (input: InputOf<Op>) => client.call(operation, input),
    onSuccess: () => refreshPage(queryClient),
    onError: () => void refreshPage(queryClient),
  });
}

function refreshPage(queryClient: QueryClient): Promise<void> {
  return queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== ACTIVITY });
}
