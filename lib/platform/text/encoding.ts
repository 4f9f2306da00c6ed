import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";

type Encoding = "utf8" | "utf16le" | "utf16be" | "utf32le" | "utf32be" | "win1252";
type LineEnd = "\n" | "\r\n" | "\r";

/** How a file was saved, so that an edit can save it the same way. */
export interface TextFormat {
  readonly encoding: Encoding;
  readonly hasBom: boolean;
  readonly lineEnd: LineEnd;
}

export const DEFAULT_FORMAT: TextFormat = { encoding: "utf8", hasBom: false, lineEnd: "\n" };

const BOM = "\uFEFF";
/** UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
const BOMS = (["utf8", "utf32le", "utf32be", "utf16le", "utf16be"] as const).map((encoding) => ({
  encoding,
  mark: iconv.encode(BOM, encoding),
}));

/** In text read as Latin-1: one UTF-8 sequence, or else a byte that belongs to none. */
const SEQUENCE_OR_STRAY =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

const SAMPLE_LENGTH = 4096;

/** The text with `\n` line ends and no byte-order mark; undefined if the bytes are not text. */
export function decodeText(bytes: Buffer): { text: string; format: TextFormat } | undefined {
  const marked = BOMS.find(({ mark }) => bytes.subarray(0, mark.length).equals(mark));
  const encoding = marked?.encoding ?? guessEncoding(bytes);
  const decoded = decode(bytes, encoding).replace(/^\uFEFF+/, "");
  if (looksBinary(decoded)) return undefined;

  return {
    // The database can store neither a NUL nor half of a surrogate pair.
    text: withUnixLineEnds(decoded).replaceAll("\0", "\uFFFD").toWellFormed(),
    format: { encoding, hasBom: marked !== undefined, lineEnd: commonestLineEnd(decoded) },
  };
}

/** Falls back to UTF-8 where the format would not read back as the same text. */
export function encodeText(text: string, { encoding, hasBom, lineEnd }: TextFormat): Buffer {
  const saved = (hasBom ? BOM : "") + text.replaceAll("\n", lineEnd);
  const bytes = iconv.encode(saved, encoding);
  return encoding === "utf8" || decodeText(bytes)?.text === text ? bytes : Buffer.from(saved);
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function encodeCharacter(character: string, { encoding }: TextFormat): Buffer {
  return iconv.encode(character, encoding);
}

/** Where each occurrence of an ASCII character starts in a file's bytes. */
export function findCharacter(bytes: Buffer, character: string, format: TextFormat): number[] {
  const unit = encodeCharacter(character, format);
  const offsets: number[] = [];
  for (let at = bytes.indexOf(unit); at !== -1; at = bytes.indexOf(unit, at + 1)) {
    if (at % unit.length === 0) offsets.push(at);
  }
  return offsets;
}

function guessEncoding(bytes: Buffer): Encoding {
  const utf16 = guessUtf16(bytes.subarray(0, SAMPLE_LENGTH));
  if (utf16) return utf16;
  if (isUtf8(bytes)) return "utf8";

  const found = bytes.toString("latin1").match(SEQUENCE_OR_STRAY) ?? [];
  const strays = found.filter((match) => match.length === 1).length;
  return strays > found.length / 2 ? "win1252" : "utf8";
}

/** Without a mark, UTF-16 shows in the zero half of each ASCII character. */
function guessUtf16(sample: Buffer): Encoding | undefined {
  if (!sample.includes(0) || sample.length % 2 !== 0) return undefined;
  const zerosAt = (parity: number): number =>
    sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const isEnough = Math.abs(even - odd) > Math.max(1, sample.length / 20);
  if (!isEnough) return undefined;
  return odd > even ? "utf16le" : "utf16be";
}

/** A UTF-8 file to which an older program has added a line holds both encodings. */
function decode(bytes: Buffer, encoding: Encoding): string {
  if (encoding !== "utf8" || isUtf8(bytes)) return iconv.decode(bytes, encoding);
  return bytes
    .toString("latin1")
    .replace(SEQUENCE_OR_STRAY, (match) =>
      iconv.decode(Buffer.from(match, "latin1"), match.length === 1 ? "win1252" : "utf8"),
    );
}

function looksBinary(text: string): boolean {
  if (!text.includes("\0")) return false;
  const sample = text.slice(0, SAMPLE_LENGTH);
  const controls = sample.match(/[^\P{Cc}\t\n\r]/gu)?.length ?? 0;
  return controls > Math.max(2, sample.length / 20);
}

function commonestLineEnd(text: string): LineEnd {
  if (!text.includes("\r")) return "\n";
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const [crlf, lf, cr] = [count(/\r\n/g), count(/(?<!\r)\n/g), count(/\r(?!\n)/g)];
  if (crlf >= lf && crlf >= cr) return "\r\n";
  return lf >= cr ? "\n" : "\r";
}
