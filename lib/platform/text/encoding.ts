import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { detect } from "jschardet";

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

/** The encodings of a file without a mark, by jschardet's names. It is offered no others. */
const UNMARKED: Readonly<Record<string, Encoding>> = {
  "utf-8": "utf8",
  "utf-16-le": "utf16le",
  "utf-16-be": "utf16be",
  "Windows-1252": "win1252",
};

const SAMPLE_LENGTH = 4096;

/** The text with `\n` line ends and no byte-order mark; undefined if the bytes are not text. */
export function decodeText(bytes: Buffer): { text: string; format: TextFormat } | undefined {
  const marked = BOMS.find(({ mark }) => bytes.subarray(0, mark.length).equals(mark));
  const encoding = marked?.encoding ?? detectEncoding(bytes);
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

function detectEncoding(bytes: Buffer): Encoding {
  if (isUtf8(bytes) && !bytes.includes(0)) return "utf8";
  const { encoding } = detect(bytes, { detectEncodings: Object.keys(UNMARKED) });
  if (encoding) return UNMARKED[encoding] ?? "utf8";

  // The library names nothing for a few characters of UTF-16, or for mostly punctuation.
  const halves = bytes.toString("latin1", 0, SAMPLE_LENGTH);
  if (/^([^\0]\0)+$/.test(halves)) return "utf16le";
  return /^(\0[^\0])+$/.test(halves) ? "utf16be" : "utf8";
}

/** A UTF-8 file to which an older program has added a line holds both encodings. */
function decode(bytes: Buffer, encoding: Encoding): string {
  const isWide = encoding !== "utf8" && encoding !== "win1252";
  if (isWide || isUtf8(bytes)) return iconv.decode(bytes, encoding);
  return bytes.toString("latin1").replace(/.+/g, (characters) => {
    const line = Buffer.from(characters, "latin1");
    return iconv.decode(line, isUtf8(line) ? "utf8" : "win1252");
  });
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
