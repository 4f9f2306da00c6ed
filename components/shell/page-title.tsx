import type { ReactNode } from "react";
import { useWaiting } from "@/components/hooks/use-waiting";

export function PageTitle({ children }: { children?: string }): ReactNode {
  const { count } = useWaiting();
  const name = children ? `${children} · Mycelium Hall` : "Mycelium Hall";
  return <title>{count > 0 ? `(${count}) ${name}` : name}</title>;
}
