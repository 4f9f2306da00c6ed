import clsx from "clsx";
import { usePathname } from "next/navigation";
import { type ReactNode, use } from "react";
import { SignOutButton } from "@/components/access/sign-out-button";
import { type Connection, ConnectionContext } from "@/components/data/data-provider";
import { useIsInHall, useLogin } from "@/components/hooks/use-login";
import { useWaiting } from "@/components/hooks/use-waiting";
import { SearchButton } from "@/components/search/search-button";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { formatNumber } from "@/components/ui/wording";
import { NotificationToggle } from "./notification-toggle";
import { OwnHandle } from "./own-handle";
import { ThemeToggle } from "./theme-toggle";

const CONNECTIONS: Record<Connection, { label: string; dot: string }> = {
  connecting: { label: "Connecting", dot: "bg-edge" },
  live: { label: "Live", dot: "bg-accent" },
  lost: { label: "Offline", dot: "bg-amber-solid" },
};

export function Header(): ReactNode {
  const { label, dot } = CONNECTIONS[use(ConnectionContext)];
  const { count } = useWaiting();
  const login = useLogin();
  const isInHall = useIsInHall();
  // A guest is about to choose a name of their own, and nothing in the Hall waits for them.
  const isForGuest = usePathname().startsWith("/join/") || !isInHall;

  return (
    <header className="relative flex h-16 items-center gap-0.5 sm:gap-1">
      <Brand isLink={isInHall}>
        <Mark />
        <span className="truncate font-serif text-xl font-semibold sm:text-2xl">Mycelium Hall</span>
      </Brand>
      {!isForGuest && <SearchButton />}
      {count > 0 && !isForGuest && (
        <Link href="/#waiting" className="flex rounded-full py-1 whitespace-nowrap">
          <Badge tone="amber">
            <span>
              {formatNumber(count)} <span className="max-sm:sr-only">waiting</span>
            </span>
          </Badge>
        </Link>
      )}
      {login?.role !== "stranger" && (
        <p className="flex items-center gap-1.5 px-2 text-xs text-faint" data-testid="connection">
          <span className={clsx("size-1.5 rounded-full", dot)} />
          <span className="max-sm:sr-only">{label}</span>
        </p>
      )}
      {!isForGuest && <NotificationToggle />}
      <ThemeToggle />
      {!isForGuest && <OwnHandle />}
      {!isForGuest && login?.needs_token && <SignOutButton />}
    </header>
  );
}

function Brand({ isLink, children }: { isLink: boolean; children: ReactNode }): ReactNode {
  const className = "mr-auto flex min-w-0 items-center gap-2 rounded-lg";
  if (!isLink) return <p className={className}>{children}</p>;
  return (
    <Link href="/" className={className}>
      {children}
    </Link>
  );
}

function Mark(): ReactNode {
  return (
    <svg aria-hidden viewBox="4 4 24 24" className="size-6 shrink-0 text-accent">
      <path d="M6 15a10 9 0 0 1 20 0z" fill="currentColor" />
      <path
        d="M16 15v12m0-8c0 4-4 3-7 7m7-7c0 4 4 3 7 7"
        fill="none"
        stroke="currentColor"
        strokeWidth="1.5"
        strokeLinecap="round"
      />
    </svg>
  );
}
