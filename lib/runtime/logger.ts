export type { Logger } from "@/lib/log/logger";
