import type { ReactNode } from "react";
import type { BadgeTone } from "@/components/ui/badge";
import { SporePrint } from "@/components/ui/spore-print";
import { type Box, styleOf } from "./box";

const TONES: Record<BadgeTone, string> = {
  plain: "border-edge/70 bg-sunken",
  accent: "border-accent/40 bg-accent-wash",
  amber: "border-amber-solid bg-amber-solid/30",
};

/** The session's own spore print is its table top, which takes the colour of how it ended. */
export function Surface({
  box,
  name,
  tone,
}: {
  box: Box;
  name: string;
  tone: BadgeTone;
}): ReactNode {
  return (
    <div
      style={styleOf(box)}
      className={`absolute overflow-hidden rounded-[50%] border-4 border-double transition-colors duration-700 ${TONES[tone]}`}
    >
      <div style={{ scale: `1 ${box.height / box.width}` }} className="origin-top opacity-25">
        <SporePrint name={name} share={tone === "accent" ? 1 : 0} gills={280} className="w-full" />
      </div>
    </div>
  );
}
