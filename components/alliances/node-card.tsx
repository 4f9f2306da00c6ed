import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { Button } from "@/components/ui/button";
import { Ago } from "@/components/ui/time";
import { countOf } from "@/components/ui/wording";
import {
  type Capability,
  HANDSHAKE_TOOLS,
  type NodeView,
  searchWords,
} from "@/lib/modules/node/contract";
import { OutsideLink } from "./outside-link";
import { RemoveNodeButton } from "./owner-controls";

const TOOLS_AT_FIRST = 5;

export function NodeCard({ node, query }: { node: NodeView; query: string }): ReactNode {
  const { app, purpose, origin, public_key: key } = node;
  const isOwner = useIsOwner();
  const [isOpen, setOpen] = useState(false);

  const words = searchWords(query);
  const tools = node.capabilities
    .filter(({ name }) => !HANDSHAKE_TOOLS.includes(name))
    .map((tool) => ({ ...tool, isMatch: matches(tool, words) }))
    .sort((one, other) => Number(other.isMatch) - Number(one.isMatch));
  const shown = isOpen ? tools : tools.slice(0, TOOLS_AT_FIRST);

  return (
    <article aria-label={app} className="card grid grid-cols-1 gap-3 p-5">
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0 text-sm">
          <h3 className="text-base font-semibold">{app}</h3>
          <OutsideLink href={origin} />
          {purpose && <p className="mt-1 text-soft">{purpose}</p>}
        </div>
        {isOwner && <RemoveNodeButton node={node} />}
      </div>
      {shown.length > 0 && (
        <ul className="-mx-2 grid gap-0.5 text-xs">
          {shown.map(({ name, description, isMatch }) => (
            <li key={name} className={clsx("rounded-lg px-2 py-1", isMatch && "bg-accent-wash")}>
              <span className="font-mono font-medium">{name}</span>
              {description && <span className="block text-soft">{description}</span>}
            </li>
          ))}
        </ul>
      )}
      <div className="flex flex-wrap items-center justify-between gap-2 text-xs text-faint">
        <p>
          Signed by{" "}
          <span title={key} className="font-mono">
            {key.slice(0, 4)}…{key.slice(-4)}
          </span>{" "}
          <Ago time={node.updated_at} />
        </p>
        {tools.length > TOOLS_AT_FIRST && (
          <Button tone="quiet" size="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {isOpen ? "Fewer tools" : `All ${countOf(tools.length, "tool")}`}
          </Button>
        )}
      </div>
    </article>
  );
}

function matches({ name, description }: Capability, words: readonly string[]): boolean {
  const text = searchWords(`${name} ${description ?? ""}`).join(" ");
  return words.some((word) => text.includes(word));
}
