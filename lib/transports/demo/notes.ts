import type { Role } from "./cast";

interface Note {
  readonly by: Role;
  readonly key: string;
  readonly tags: string[];
  readonly lines: readonly string[];
}

export const NOTES: readonly Note[] = [
  {
    by: "planner",
    key: "context/product",
    tags: ["product"],
    lines: [
      "# Fieldnotes",
      "A notebook for survey crews, who spend most of a working day out of signal.",
      "Version 2.0 makes one promise: **nothing written offline is ever lost.**",
    ],
  },
  {
    by: "backend",
    key: "decisions/note-ids",
    tags: ["sync", "data"],
    lines: [
      "# Devices make their own note ids",
      "A note gets a UUIDv7 on the device, so it can be linked to before the server has seen it.",
      "Ids from the server would have meant rewriting every link after the first sync.",
    ],
  },
  {
    by: "backend",
    key: "failed/last-write-wins",
    tags: ["sync"],
    lines: [
      "# Last write wins loses work",
      "Replaying the pilot's logs, it silently dropped 31 of 412 offline edits.",
      "Two people on one crew often change different fields of the same note, and their clocks disagree by minutes.",
    ],
  },
  {
    by: "frontend",
    key: "context/photo-sizes",
    tags: ["sync", "mobile"],
    lines: [
      "# Photos are nearly all of the traffic",
      "A day's notes come to 200 KB and its photos to 180 MB.",
      "On a weak signal, one photo holds up every note queued behind it.",
    ],
  },
  {
    by: "reviewer",
    key: "procedures/release",
    tags: ["release"],
    lines: [
      "# Cutting a release",
      "1. Run the sync soak test overnight, with two devices and a network that drops.",
      "2. Upgrade a real 1.x notebook, and compare the note counts.",
      "3. Roll out to one crew before the rest.",
    ],
  },
];

export const TITLE = "Ship offline sync in Fieldnotes 2.0";

export const MILESTONE = [
  "# Offline sync",
  "",
  "Crews write all day without a signal, and everything arrives once they have one.",
  "",
  "- [x] Give notes ids on the device",
  "- [x] Replay the pilot's logs against last write wins",
  "- [ ] Queue edits while offline @demo-backend",
  "- [ ] Merge two people's edits to one note @demo-backend",
  "- [ ] Show each note's sync state @demo-frontend",
  "- [ ] Soak test two devices on a network that drops @demo-reviewer",
  "- [ ] Write the upgrade guide for 1.x notebooks",
  "",
].join("\n");
