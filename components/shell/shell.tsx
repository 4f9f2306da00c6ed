"use client";

import { type ReactNode, use } from "react";
import { Gate } from "@/components/access/gate";
import { ConnectionContext } from "@/components/data/data-provider";
import { useDraftGuard } from "@/components/hooks/use-draft";
import { Notice } from "@/components/ui/notice";
import { DemoPlayer } from "./demo-player";
import { Footer } from "./footer";
import { Header } from "./header";

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const connection = use(ConnectionContext);
  useDraftGuard();
  return (
    <div className="mx-auto flex w-full max-w-[86rem] grow flex-col px-4 sm:px-8">
      <a
        href="#main"
        className="fixed -top-20 z-30 rounded-full bg-accent px-4 py-2 text-on-accent focus:top-3"
      >
        Skip to the content
      </a>
      <Header />
      <main id="main" tabIndex={-1} className="flex-1 outline-none">
        <div role="status" className="sticky top-2 z-10">
          {connection === "lost" && (
            <Notice className="mb-3 shadow-md">
              <strong className="font-semibold">Connection lost.</strong> Reconnecting; this page
              will catch up by itself.
            </Notice>
          )}
        </div>
        <DemoPlayer>
          <Gate>{children}</Gate>
        </DemoPlayer>
      </main>
      <Footer />
    </div>
  );
}
