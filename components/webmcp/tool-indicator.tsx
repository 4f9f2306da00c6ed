"use client";

import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { usePageTools } from "./use-page-tools";

/** Shows the person what an agent can do on this page, and when one has done it. */
export function ToolIndicator(): ReactNode {
  const { tools, lastCall } = usePageTools();
  if (tools.length === 0) return null;

  return (
    <aside
      aria-label="Agent tools"
      className="pointer-events-none sticky bottom-0 z-20 flex justify-end p-3"
    >
      <details className="card pointer-events-auto text-xs shadow-md open:w-96 open:max-w-full">
        <summary className="flex list-none items-center gap-2 rounded-2xl px-3 py-1.5 text-soft">
          <Bot aria-hidden />
          {tools.length} agent tools
          <span role="status">
            {lastCall && (
              <span key={lastCall.at} className="block animate-arrive font-medium text-accent">
                {lastCall.name} {lastCall.isRefused ? "refused" : "called"} at{" "}
                {new Date(lastCall.at).toLocaleTimeString()}
              </span>
            )}
          </span>
        </summary>
        <dl
          tabIndex={0}
          className="grid max-h-[60dvh] gap-2.5 overflow-y-auto border-t border-line p-3"
        >
          {tools.map(({ name, description }) => (
            <div key={name}>
              <dt className="font-mono font-medium">{name}</dt>
              <dd className="text-faint">{description}</dd>
            </div>
          ))}
        </dl>
      </details>
    </aside>
  );
}
