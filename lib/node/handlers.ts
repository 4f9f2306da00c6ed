import { allianceHandlers } from "./alliances/handlers";
import { poolHandlers } from "./pool/handlers";
import { stellarHandlers } from "./stellar/handlers";

export const nodeHandlers = [...allianceHandlers, ...poolHandlers, ...stellarHandlers];
