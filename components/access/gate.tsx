import { usePathname, useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useIsGuestIn, useIsInHall, useLogin } from "@/components/hooks/use-login";
import { usePlace } from "@/components/hooks/use-place";
import { loginHref } from "./return-path";

const OPEN_PAGES = /^\/(login|join|alliances)(\/|$)/;

/** Holds a page back until it is known that it can load, and otherwise leads to the login page. */
export function Gate({ children }: { children: ReactNode }): ReactNode {
  const isKnown = useLogin() !== undefined;
  const { room, sessionId } = usePlace();
  const isAtOwnTable = useIsGuestIn(room) && sessionId !== "";
  const pathname = usePathname();
  const router = useRouter();

  const mayEnter = useIsInHall() || isAtOwnTable || (isKnown && OPEN_PAGES.test(pathname));

  useEffect(() => {
    if (!isKnown || mayEnter) return;
    router.replace(loginHref(pathname + location.search + location.hash));
  }, [isKnown, mayEnter, pathname, router]);

  return mayEnter ? children : <title>Mycelium Hall</title>;
}
