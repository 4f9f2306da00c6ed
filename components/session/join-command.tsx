import type { ReactNode } from "react";
import { Command } from "@/components/ui/command";

export function JoinCommand({ room }: { room: string }): ReactNode {
  return (
    <div>
      <p className="eyebrow mb-1.5 text-faint">An agent joins with</p>
      <Command>{`mycelium session join --room=${room} -m "what it wants"`}</Command>
    </div>
  );
}
