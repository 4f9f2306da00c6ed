import { Bell, BellRing } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { describeWaiting } from "@/components/hall/describe-waiting";
import { useStored } from "@/components/hooks/use-stored";
import { useWaiting } from "@/components/hooks/use-waiting";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";

export function NotificationToggle(): ReactNode {
  const [setting, store] = useStored("notifications");
  const [isBlocked, setBlocked] = useState(false);
  const isOn = setting === "on";
  useNotifications(isOn);

  const toggle = async (): Promise<void> => {
    if (isOn) return store(undefined);
    const permission = "Notification" in window && (await Notification.requestPermission());
    if (permission === "granted") store("on");
    else setBlocked(true);
  };

  return (
    <>
      <Button
        tone="quiet"
        size="icon"
        aria-label="Notify me when something waits"
        aria-pressed={isOn}
        onClick={() => void toggle()}
        onBlur={() => setBlocked(false)}
      >
        {isOn ? <BellRing className="text-accent" /> : <Bell />}
      </Button>
      {isBlocked && (
        <Notice role="alert" className="absolute top-full right-4 z-20 w-72 shadow-lg">
          This browser does not allow notifications from the Hall. Allow them in its site settings.
        </Notice>
      )}
    </>
  );
}

function useNotifications(isOn: boolean): void {
  const { items } = useWaiting();
  const router = useRouter();
  const known = useRef<Set<string>>(undefined);

  useEffect(() => {
    if (!items) return;
    const seen = (known.current ??= new Set(items.map(({ id }) => id)));
    for (const item of items.filter(({ id }) => !seen.has(id))) {
      seen.add(item.id);
      if (!isOn || document.hasFocus()) continue;

      const { headline, href } = describeWaiting(item);
      try {
        // The tag makes one notification of those from every open tab.
        const options = { body: item.text, tag: item.id };
        new Notification(`${headline} · ${item.room}`, options).onclick = () => {
          window.focus();
          router.push(href);
        };
      } catch {
        // Phones take notifications only from a service worker. The title still counts.
      }
    }
  }, [items, isOn, router]);
}
