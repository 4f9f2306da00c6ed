/** What forms call the fields whose names in the API would mean little to a person. */
const LABELS = new Map([
  ["value", "Text"],
  ["content", "Text"],
  ["to", "The new name"],
  ["href", "The site"],
  ["blurb", "What it is for"],
  ["ends_at", "The closing time"],
  ["handle", "Name"],
  ["created_by", "Your name"],
  ["sender_handle", "Your name"],
  ["agent_handle", "Name"],
  ["recipient_handle", "Recipient"],
]);

const OPENING_FIELD = /^[a-z_]+(?:\[\d+\]|\.[a-z_]+)*(?=: )/;

/** A refusal with each path such as `items[0].key` put as a form would label it. */
export function wordFields(detail: string, fields: unknown): string {
  const paths = Array.isArray(fields) ? fields.map(String) : (OPENING_FIELD.exec(detail) ?? []);
  return paths.reduce((text, path) => {
    const label = labelOf(path);
    const worded = text.startsWith(`${path}: `) ? label + text.slice(path.length) : text;
    return worded.replace(`; ${path}: `, () => `; ${label}: `);
  }, detail);
}

function labelOf(path: string): string {
  const name =
    path
      .replace(/\[\d+\]/g, "")
      .split(".")
      .at(-1) ?? path;
  return LABELS.get(name) ?? name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
