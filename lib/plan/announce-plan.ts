import type { Transaction } from "@/lib/bus/bus";

export function announcePlan(tx: Transaction, { name }: { name: string }): void {
  tx.publish({ room: name, item: { type: "plan_changed", room_name: name } });
}
