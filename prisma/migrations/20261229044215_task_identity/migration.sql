-- AlterTable
ALTER TABLE "claims" ADD COLUMN     "claimed_as" TEXT,
ADD COLUMN     "is_paused" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "uid" TEXT;

-- CreateTable
CREATE TABLE "plan_indexes" (
    "room_id" UUID NOT NULL,
    "slug" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "uids" TEXT NOT NULL,

    CONSTRAINT "plan_indexes_pkey" PRIMARY KEY ("room_id","slug")
);

-- CreateTable
CREATE TABLE "removed_tasks" (
    "room_id" UUID NOT NULL,
    "tasks" TEXT NOT NULL,

    CONSTRAINT "removed_tasks_pkey" PRIMARY KEY ("room_id")
);

-- CreateTable
CREATE TABLE "task_blocks" (
    "room_id" UUID NOT NULL,
    "uid" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "reason" TEXT NOT NULL,

    CONSTRAINT "task_blocks_pkey" PRIMARY KEY ("room_id","uid","key")
);

-- CreateTable
CREATE TABLE "task_evidence" (
    "room_id" UUID NOT NULL,
    "uid" TEXT NOT NULL,
    "done_by" TEXT,
    "done_at" TIMESTAMPTZ(3),
    "branch" TEXT,
    "commit" TEXT,
    "landed" BOOLEAN,

    CONSTRAINT "task_evidence_pkey" PRIMARY KEY ("room_id","uid")
);

-- CreateTable
CREATE TABLE "journal_entries" (
    "id" BIGSERIAL NOT NULL,
    "room_id" UUID NOT NULL,
    "uid" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "actor" TEXT,
    "holder" TEXT,
    "recipient" TEXT,
    "note" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "journal_entries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "journal_entries_room_id_uid_id_idx" ON "journal_entries"("room_id", "uid", "id");

-- CreateIndex
CREATE INDEX "journal_entries_room_id_holder_kind_idx" ON "journal_entries"("room_id", "holder", "kind");

-- AddForeignKey
ALTER TABLE "plan_indexes" ADD CONSTRAINT "plan_indexes_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "removed_tasks" ADD CONSTRAINT "removed_tasks_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task_blocks" ADD CONSTRAINT "task_blocks_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "task_evidence" ADD CONSTRAINT "task_evidence_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "journal_entries" ADD CONSTRAINT "journal_entries_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;
