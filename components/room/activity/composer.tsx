import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { client } from "@/components/data/client";
import { useOwnHandle } from "@/components/hooks/use-own-handle";
import { useStored } from "@/components/hooks/use-stored";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { findAddressee, postMessage } from "@/lib/modules/messages/contract";
import type { InputOf } from "@/lib/platform/operations/define";

type Post = InputOf<typeof postMessage>;

const KINDS = { message: "Message", action: "Action", concern: "Concern" };

type Kind = keyof typeof KINDS;

export function Composer({ room }: { room: string }): ReactNode {
  const [handle] = useOwnHandle();
  const [text = "", setText] = useStored(`message:${room}`, "sessionStorage");
  const [kind, setKind] = useState<Kind>("message");
  const field = useRef<HTMLTextAreaElement>(null);
  const failed = useRef<{ content: string; kind: string; idempotencyKey: string }>(undefined);

  const send = useMutation({
    mutationFn: ({ post, idempotencyKey }: { post: Post; kind: Kind; idempotencyKey: string }) =>
      client.call(postMessage, post, { identity: { idempotencyKey } }),
    onError: (_error, { post: { content }, kind: sentAs, idempotencyKey }) => {
      failed.current = { content, kind: sentAs, idempotencyKey };
      setKind(sentAs);
      setText([content, field.current?.value].filter(Boolean).join("\n"));
    },
  });

  const submit = (): void => {
    if (text.trim() === "") return;
    // A send that got no answer may have arrived. Its key keeps the second try from posting twice.
    const retried =
      failed.current?.content === text && failed.current.kind === kind && failed.current;
    const idempotencyKey = retried
      ? retried.idempotencyKey
      : crypto.getRandomValues(new Uint32Array(4)).join("-");
    failed.current = undefined;
    setText(undefined);
    setKind("message");

    const post = { room, sender_handle: handle, ...draftOf(text, kind) };
    send.mutate({ post, kind, idempotencyKey });
  };

  return (
    <form
      className="grid grid-cols-1 gap-2.5 border-b border-line p-3"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <textarea
        ref={field}
        aria-label="Write to the room"
        placeholder="Write to the room, or start with @name"
        rows={1}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          submit();
        }}
        className="field field-sizing-content max-h-48 resize-none"
      />
      <div className="flex items-center justify-between gap-3">
        <Segmented label="Post as" options={KINDS} value={kind} onChange={setKind} />
        <Button type="submit" tone="primary" size="small" className="px-4">
          Send
        </Button>
      </div>
      <ErrorNotice error={send.error} />
      {send.data?.warnings && <Notice role="status">{send.data.warnings.join(" ")}</Notice>}
    </form>
  );
}

function draftOf(content: string, kind: string): Omit<Post, "room" | "sender_handle"> {
  const recipient_handle = findAddressee(content);
  if (kind !== "message") {
    return { content, recipient_handle, message_type: "event", metadata: { kind } };
  }
  return { content, recipient_handle, message_type: recipient_handle ? "direct" : "broadcast" };
}
