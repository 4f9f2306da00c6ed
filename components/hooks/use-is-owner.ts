import { useQuery } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getLogin } from "@/lib/auth/operations";

/** Only decides which controls to show: the server checks each call itself. */
export function useIsOwner(): boolean {
  return useQuery(operationQuery(getLogin, {})).data?.role === "owner";
}
