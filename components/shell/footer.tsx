import type { ReactNode } from "react";
import { useHealth } from "@/components/hooks/use-health";
import { describeSearch } from "@/components/memory/describe-search";
import { Link } from "@/components/ui/link";

export function Footer(): ReactNode {
  const health = useHealth().data;
  return (
    <footer className="mt-14 flex min-h-14 flex-wrap items-center justify-between gap-x-6 gap-y-1 border-t border-line py-3 text-xs text-faint">
      <p>
        Mycelium Hall {health?.version} ·{" "}
        <Link href="/reference" className="link">
          API reference
        </Link>{" "}
        ·{" "}
        <Link href="/alliances" className="link">
          Alliances
        </Link>
      </p>
      {health && <p>{describeSearch(health).text}</p>}
    </footer>
  );
}
