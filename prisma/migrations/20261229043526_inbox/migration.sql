-- CreateTable
CREATE TABLE "inbox_items" (
    "id" BIGSERIAL NOT NULL,
    "room_id" UUID,
    "recipient" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "needs" BOOLEAN NOT NULL,
    "actor" TEXT,
    "subject" TEXT,
    "message_id" UUID,
    "task" TEXT,
    "text" TEXT,
    "command" TEXT,
    "tool" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "is_previewed" BOOLEAN NOT NULL DEFAULT false,
    "read_at" TIMESTAMPTZ(3),

    CONSTRAINT "inbox_items_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "inbox_names" (
    "name" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "is_person" BOOLEAN NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "inbox_names_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "inbox_members" (
    "room_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "inbox_members_pkey" PRIMARY KEY ("room_id","name")
);

-- CreateTable
CREATE TABLE "inbox_marks" (
    "reader" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "inbox_marks_pkey" PRIMARY KEY ("reader","subject")
);

-- CreateIndex
CREATE INDEX "inbox_items_recipient_read_at_id_idx" ON "inbox_items"("recipient", "read_at", "id");

-- CreateIndex
CREATE INDEX "inbox_items_subject_idx" ON "inbox_items"("subject");

-- CreateIndex
CREATE INDEX "inbox_items_message_id_idx" ON "inbox_items"("message_id");

-- AddForeignKey
ALTER TABLE "inbox_items" ADD CONSTRAINT "inbox_items_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "inbox_members" ADD CONSTRAINT "inbox_members_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;
