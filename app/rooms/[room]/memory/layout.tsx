export { MemoryFrame as default } from "@/components/memory/memory-frame";
