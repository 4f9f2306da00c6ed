import type { Hall } from "@/lib/runtime/hall";
import type { Service } from "@/lib/runtime/service";

export class NegotiationService implements Service {
  constructor(private readonly hall: Hall) {}

  async start(): Promise<void> {}

  async stop(): Promise<void> {}
}
