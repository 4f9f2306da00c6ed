export { getOverview, type Overview, type RoomCard, type WaitingItem } from "./operations";
