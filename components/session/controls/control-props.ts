import type { SessionDetail } from "@/lib/negotiation/schemas/session";

export interface ControlProps {
  readonly session: SessionDetail;
  readonly onClose: () => void;
}
