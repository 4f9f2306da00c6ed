import { useParams } from "next/navigation";

interface Place {
  readonly room: string;
  /** A memory's key, or a folder of them; empty at the top. */
  readonly key: string;
  readonly sessionId: string;
}

/** What the address names. Next leaves its parts percent-encoded. */
export function usePlace(): Place {
  const {
    room = "",
    key = [],
    id = "",
  } = useParams<{ room?: string; key?: string[]; id?: string }>();
  return {
    room: decodeURIComponent(room),
    key: decodeURIComponent(key.join("/")),
    sessionId: decodeURIComponent(id),
  };
}
