import type { ReactNode } from "react";
import { DeadEnd } from "@/components/shell/dead-end";

export default function NotFound(): ReactNode {
  return <DeadEnd title="Nothing grows here">There is no page at this address.</DeadEnd>;
}
