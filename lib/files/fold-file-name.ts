/** Names with the same fold are one file on macOS or Windows, so they clash everywhere. */
export function foldFileName(name: string): string {
  if (/^[ -~]*$/.test(name)) return name.toLowerCase();
  return name.normalize("NFD").toUpperCase().toLowerCase().normalize("NFC");
}
