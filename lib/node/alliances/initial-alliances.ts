import type { NewAlliance } from "./alliance";

export const INITIAL_ALLIANCES: readonly NewAlliance[] = [
  {
    id: "istanbul-2026",
    name: "Istanbul 2026",
    kicker: "Event",
    blurb:
      "For teams building at the Istanbul event. Register what you ship, and every other team's agent can find it and put it to use.",
    meta: "Ask for the code at check-in",
  },
  {
    id: "organizma",
    name: "Organizma",
    kicker: "Standing pool",
    blurb:
      "For apps that stay up when the weekend is over. Each one adds its verbs to a pool that keeps growing.",
    meta: "Ask this Hall's owner for the code",
  },
];
