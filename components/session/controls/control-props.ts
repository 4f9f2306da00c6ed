import type { SessionDetail } from "@/lib/modules/sessions/contract";

export interface ControlProps {
  readonly session: SessionDetail;
  readonly onClose: () => void;
}
