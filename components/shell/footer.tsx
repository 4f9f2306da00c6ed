import type { ReactNode } from "react";
import { useHealth } from "@/components/hooks/use-health";
import { useIsInHall, useLogin } from "@/components/hooks/use-login";
import { describeSearch } from "@/components/memory/describe-search";
import { Link } from "@/components/ui/link";

export function Footer(): ReactNode {
  const health = useHealth().data;
  const login = useLogin();
  const isInHall = useIsInHall();
  return (
    <footer className="mt-14 flex min-h-14 flex-wrap items-center justify-between gap-x-6 gap-y-1 border-t border-line py-3 text-xs text-faint">
      <p>
        Mycelium Hall {health?.version}
        {isInHall && <FooterLink href="/reference">API reference</FooterLink>}
        <FooterLink href="/alliances">Alliances</FooterLink>
        {login?.needs_token && login.role === "owner" && (
          <FooterLink href="/tokens">Tokens</FooterLink>
        )}
      </p>
      {health && isInHall && <p>{describeSearch(health).text}</p>}
      {health?.in_use && isInHall && (
        <p className="w-full wrap-anywhere">
          Database: {health.in_use.database} · Language model: {health.in_use.model}
        </p>
      )}
    </footer>
  );
}

function FooterLink({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <>
      {" · "}
      <Link href={href} className="link">
        {children}
      </Link>
    </>
  );
}
