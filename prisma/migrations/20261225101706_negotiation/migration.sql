-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "awaits_join" TEXT[],
ADD COLUMN     "awaits_reply" TEXT[],
ADD COLUMN     "backdrop" TEXT,
ADD COLUMN     "created_at" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "data" TEXT NOT NULL,
ADD COLUMN     "due_at" TIMESTAMPTZ(3),
ADD COLUMN     "is_live" BOOLEAN,
ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "round" INTEGER NOT NULL,
ADD COLUMN     "state" TEXT NOT NULL,
ADD COLUMN     "topic" TEXT;

-- CreateTable
CREATE TABLE "seats" (
    "id" UUID NOT NULL,
    "session_id" UUID NOT NULL,
    "handle" TEXT NOT NULL,
    "key_hash" TEXT NOT NULL,
    "preferences" TEXT,
    "suggested_offer" TEXT,

    CONSTRAINT "seats_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "seats_handle_idx" ON "seats"("handle");

-- CreateIndex
CREATE UNIQUE INDEX "seats_session_id_handle_key" ON "seats"("session_id", "handle");

-- CreateIndex
CREATE INDEX "sessions_room_id_created_at_idx" ON "sessions"("room_id", "created_at");

-- CreateIndex
CREATE INDEX "sessions_short_id_idx" ON "sessions"("short_id");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_is_live_room_id_key" ON "sessions"("is_live", "room_id");

-- AddForeignKey
ALTER TABLE "seats" ADD CONSTRAINT "seats_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE CASCADE ON UPDATE CASCADE;
