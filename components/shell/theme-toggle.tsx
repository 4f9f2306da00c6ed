import { SunMoon } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useStored } from "@/components/hooks/use-stored";
import { Button } from "@/components/ui/button";

export function ThemeToggle(): ReactNode {
  const [chosen, choose] = useStored("theme");

  useEffect(() => {
    if (chosen !== undefined) document.documentElement.dataset.theme = chosen;
  }, [chosen]);

  // Coming back to the system's theme follows the system again.
  const toggle = (): void => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (chosen || system) === "dark" ? "light" : "dark";
    choose(next === system ? "" : next);
  };

  return (
    <Button tone="quiet" size="icon" aria-label="Switch between light and dark" onClick={toggle}>
      <SunMoon />
    </Button>
  );
}
