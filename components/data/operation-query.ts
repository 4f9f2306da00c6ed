import type { QueryFunctionContext } from "@tanstack/react-query";
import type { InputOf, Operation, OutputOf } from "@/lib/platform/operations/define";
import { client } from "./client";

/** Every query is keyed by its operation and input, which is how a change finds what it outdates. */
export type OperationKey = readonly [name: string, input: Readonly<Record<string, unknown>>];

interface OperationQuery<Data> {
  readonly queryKey: OperationKey;
  readonly queryFn: (context: { signal: AbortSignal }) => Promise<Data>;
}

export function operationQuery<Op extends Operation>(
  operation: Op,
  input: InputOf<Op>,
): OperationQuery<OutputOf<Op>> {
  return {
    queryKey: [operation.name, input],
    queryFn: ({ signal }) => client.call(operation, input, { signal }),
  };
}

interface PagedQuery<Page> {
  readonly queryKey: OperationKey;
  readonly queryFn: (context: QueryFunctionContext<OperationKey, number>) => Promise<Page>;
  readonly initialPageParam: number;
  readonly getNextPageParam: (page: Page, pages: Page[], offset: number) => number | undefined;
}

/** For `useInfiniteQuery`, over an operation that takes `limit` and `offset`. */
export function pagedQuery<Op extends Operation>(
  operation: Op,
  input: InputOf<Op> & { limit: number },
  hasMore: (page: OutputOf<Op>, nextOffset: number) => boolean,
): PagedQuery<OutputOf<Op>> {
  return {
    queryKey: [operation.name, { ...input, paged: true }],
    queryFn: ({ pageParam: offset, signal }) =>
      client.call(operation, { ...input, offset }, { signal }),
    initialPageParam: 0,
    getNextPageParam: (page, _pages, offset) =>
      hasMore(page, offset + input.limit) ? offset + input.limit : undefined,
  };
}
