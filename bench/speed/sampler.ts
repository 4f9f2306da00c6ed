import { writeFileSync } from "node:fs";
import { Session } from "node:inspector/promises";

// Loaded into the server. One signal starts V8's sampling profiler, and the next writes its profile.
let session: Session | undefined;

async function toggle(file: string): Promise<void> {
  if (session) {
    const { profile } = await session.post("Profiler.stop");
    session.disconnect();
    session = undefined;
    writeFileSync(file, JSON.stringify(profile));
  } else {
    session = new Session();
    session.connect();
    await session.post("Profiler.enable");
    await session.post("Profiler.start");
    writeFileSync(file, "");
  }
}

process.on("SIGUSR2", () => void toggle(process.env.PROFILE_FILE ?? ""));
