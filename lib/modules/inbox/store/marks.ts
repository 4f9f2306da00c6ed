import type { Context } from "@/lib/platform/context";
import type { Queries } from "@/lib/platform/db/database";
import type { Reader } from "../directory";

/** What a reader has been told of or has dismissed, of the things that are no stored item, and when. */
export function readMarks({ db }: Context, { key }: Reader): Promise<ReadonlyMap<string, Date>> {
  return db.cached(["inbox_marks"], `marks ${key}`, async () => {
    const marks = await db.prisma.inboxMark.findMany({ where: { reader: key } });
    return new Map(marks.map(({ subject, at }) => [subject, at]));
  });
}

export async function setMark(
  db: Queries,
  { key }: Reader,
  subject: string,
  at: Date,
): Promise<void> {
  const mark = { reader: key, subject };
  await db.inboxMark.upsert({
    where: { reader_subject: mark },
    create: { ...mark, at },
    update: { at },
  });
}

/** Resolves to whether the mark is new. One whose subject has a colon is swept after some months. */
export async function addMark(db: Queries, { key }: Reader, subject: string): Promise<boolean> {
  const data = { reader: key, subject, at: new Date() };
  const { count } = await db.inboxMark.createMany({ data, skipDuplicates: true });

  return count > 0;
}
