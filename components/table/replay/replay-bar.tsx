import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";

const STEP_MS = 1300;

interface Props {
  /** How many steps have happened, from 1 to `total`. */
  readonly step: number;
  readonly total: number;
  readonly onStep: (step: number) => void;
}

export function ReplayBar({ step, total, onStep }: Props): ReactNode {
  const [wantsPlay, setWantsPlay] = useState(false);
  const isPlaying = wantsPlay && step < total;

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => onStep(step + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, step, onStep]);

  const goTo = (wanted: number): void => {
    setWantsPlay(false);
    onStep(Math.min(total, Math.max(1, wanted)));
  };
  const toggle = (): void => {
    if (step === total) onStep(1);
    setWantsPlay(!isPlaying);
  };

  return (
    <div role="group" aria-label="Replay" className="mt-4 flex items-center gap-1">
      <Button size="small" className="w-20" onClick={toggle}>
        {isPlaying ? <Pause /> : <Play />}
        {isPlaying ? "Pause" : step === total ? "Replay" : "Play"}
      </Button>
      <Button tone="quiet" size="icon" aria-label="Previous step" onClick={() => goTo(step - 1)}>
        <ChevronLeft />
      </Button>
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={total}
        value={step}
        onChange={(event) => goTo(event.target.valueAsNumber)}
        className="w-0 flex-1"
      />
      <Button tone="quiet" size="icon" aria-label="Next step" onClick={() => goTo(step + 1)}>
        <ChevronRight />
      </Button>
      <span className="text-xs whitespace-nowrap text-faint tabular-nums">
        {step} / {total}
      </span>
    </div>
  );
}
