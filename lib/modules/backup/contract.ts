export { backUpHall, type Contents, type Download, restoreHall } from "./operations";
