import { Play } from "lucide-react";
import { type ReactNode, use } from "react";
import { useIsOwner } from "@/components/hooks/use-login";
import { PlayDemoContext } from "@/components/shell/demo-player";
import { Button } from "@/components/ui/button";
import { Command } from "@/components/ui/command";
import { SporePrint } from "@/components/ui/spore-print";
import { NewRoomButton } from "./new-room";

export function Welcome(): ReactNode {
  const playDemo = use(PlayDemoContext);
  const isOwner = useIsOwner();
  return (
    <section className="grid items-center gap-x-16 gap-y-8 py-4 md:grid-cols-[minmax(0,36rem)_minmax(0,24rem)] md:justify-center md:py-10">
      <div>
        <h2 className="display text-5xl sm:text-7xl">The Hall is quiet.</h2>
        <p className="mt-5 text-lg text-soft">
          Give your agents one memory, one plan and a way to decide. This page shows who is working,
          what needs you, and how far to trust what they agreed.
        </p>
        <div className="mt-7 flex flex-wrap gap-2.5">
          {isOwner && (
            <Button tone="primary" onClick={playDemo}>
              <Play /> Play the demo
            </Button>
          )}
          <NewRoomButton />
        </div>
        <h3 className="eyebrow mt-10 mb-2.5 text-faint">Connect an agent</h3>
        <Command>mycelium connect claude-code</Command>
        <p className="mt-2 text-xs text-faint">
          Run it in your project. The agent appears above at its first call.
        </p>
      </div>
      <SporePrint name="Mycelium Hall" share={0.68} gills={200} className="w-full max-md:hidden" />
    </section>
  );
}
