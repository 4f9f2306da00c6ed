/**
 * UTF-8, or the UTF-16 that Notepad and PowerShell write. The decoder drops a byte-order mark.
 * Commands and the edit hook read the settings, and should not wait for `decodeText`'s code tables.
 */
export function decodeConfig(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (first === 0xfe && second === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}
