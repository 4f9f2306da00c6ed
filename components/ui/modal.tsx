import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from "react";

type Props = Omit<ComponentProps<"dialog">, "ref" | "onClose" | "onCancel"> & {
  readonly onClose: () => void;
  /** For a dialog that holds nothing that a stray press could lose. */
  readonly closesOnBackdrop?: boolean;
};

/** A modal dialog, open for as long as it is rendered. The focus then goes back to where it was. */
export function Modal({ onClose, closesOnBackdrop, ...rest }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  // A selection that is dragged out of the dialog also ends in a click on it.
  const beganOnBackdrop = useRef(false);

  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);

  return (
    <dialog
      {...rest}
      ref={dialog}
      // Not the `close` event: it is queued, and a quick next key would be handled before it.
      onCancel={(event) => event.target === dialog.current && onClose()}
      onPointerDown={(event) => (beganOnBackdrop.current = event.target === dialog.current)}
      onClick={({ target }) => {
        if (closesOnBackdrop && beganOnBackdrop.current && target === dialog.current) onClose();
      }}
    />
  );
}
