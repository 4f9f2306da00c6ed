export { AlliancesPage as default } from "@/components/alliances/alliances-page";
