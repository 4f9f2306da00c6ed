export { JoinPage as default } from "@/components/join/join-page";
