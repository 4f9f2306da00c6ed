import { type ComponentProps, type ReactNode, useState } from "react";
import { Button } from "./button";

type Props = ComponentProps<typeof Button> & {
  readonly dialog: (close: () => void) => ReactNode;
};

export function DialogButton({ dialog, ...button }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
