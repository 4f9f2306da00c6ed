import {
  useMutation,
  type UseMutationOptions,
  type UseMutationResult,
} from "@tanstack/react-query";
import { useRef } from "react";

type Options<Data, Input> = UseMutationOptions<Data, Error, Input> & {
  readonly mutationFn: (input: Input) => Promise<Data>;
};

/**
 * A mutation that a second click cannot repeat: the same input, sent again while the first is still
 * pending, shares its answer. A button's busy state comes a render too late for that.
 */
export function useAction<Data, Input = void>({
  mutationFn,
  onSettled,
  ...options
}: Options<Data, Input>): UseMutationResult<Data, Error, Input> {
  const pending = useRef(new Map<string | undefined, Promise<Data>>());
  return useMutation({
    ...options,
    mutationFn(input) {
      const key = JSON.stringify(input);
      const answer = pending.current.get(key) ?? mutationFn(input);
      pending.current.set(key, answer);
      return answer;
    },
    onSettled(data, error, input, ...rest) {
      pending.current.delete(JSON.stringify(input));
      return onSettled?.(data, error, input, ...rest);
    },
  });
}
