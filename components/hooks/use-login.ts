import { useQuery } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import { getLogin, type LoginView } from "@/lib/modules/access/contract";

export const LOGIN_QUERY = operationQuery(getLogin, {});

/** What a Hall that does not answer is taken for, so that each page can say what it misses. */
const NO_LOGIN: LoginView = {
  needs_token: false,
  role: "owner",
  handle: null,
  rooms: null,
  seats: [],
};

/** Who the Hall takes this browser for. It decides what is shown, not what is allowed. */
export function useLogin(): LoginView | undefined {
  const { data, errorUpdateCount } = useQuery(LOGIN_QUERY);
  return data ?? (errorUpdateCount > 0 ? NO_LOGIN : undefined);
}

export function useIsOwner(): boolean {
  return useLogin()?.role === "owner";
}

/** Whether it can open more than the pages of an invite. */
export function useIsInHall(): boolean {
  const role = useLogin()?.role;
  return role === "owner" || role === "member";
}

/** Whether it is in this room by invite alone. */
export function useIsGuestIn(room: string): boolean {
  const { rooms, seats = [] } = useLogin() ?? {};
  const isThisRoom = (name: string): boolean => name.normalize() === room.normalize();
  return rooms?.some(isThisRoom) === false && seats.some((seat) => isThisRoom(seat.room));
}
