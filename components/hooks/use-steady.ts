import { type DOMAttributes, useEffect, useRef, useState } from "react";

const AIMING_MS = 700;

type Handlers = Pick<DOMAttributes<HTMLElement>, "onPointerMove" | "onClick">;

/** Holds a live value still while the mouse is moving over it, so that a click lands where it was aimed. */
export function useSteady<Value>(live: Value): readonly [shown: Value, handlers: Handlers] {
  const [held, setHeld] = useState<{ value: Value }>();
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  const letGo = (): void => setHeld(undefined);
  const onPointerMove: Handlers["onPointerMove"] = ({ pointerType }) => {
    if (pointerType !== "mouse") return;
    setHeld((earlier) => earlier ?? { value: live });
    clearTimeout(timer.current);
    timer.current = setTimeout(letGo, AIMING_MS);
  };
  return [held ? held.value : live, { onPointerMove, onClick: letGo }];
}
