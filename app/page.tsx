export { HallPage as default } from "@/components/hall/hall-page";
