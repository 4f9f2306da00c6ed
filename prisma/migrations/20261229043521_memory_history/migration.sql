-- AlterTable
ALTER TABLE "memories" ADD COLUMN     "has_status" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "header" TEXT,
ADD COLUMN     "names" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "remark" TEXT,
ADD COLUMN     "replaced_by" TEXT,
ADD COLUMN     "replaces" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "superseded_by" TEXT,
ADD COLUMN     "tag_filters" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- AlterTable
ALTER TABLE "tombstones" ADD COLUMN     "moved_to" TEXT;

-- CreateTable
CREATE TABLE "memory_versions" (
    "serial" BIGSERIAL NOT NULL,
    "room_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "id" UUID NOT NULL,
    "file" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "title" TEXT,
    "header" TEXT,
    "body" TEXT NOT NULL,
    "is_object" BOOLEAN NOT NULL,
    "tags" TEXT[],
    "remark" TEXT,
    "version" INTEGER NOT NULL,
    "created_by" TEXT NOT NULL,
    "updated_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "deleted_by" TEXT,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "memory_versions_pkey" PRIMARY KEY ("serial")
);

-- CreateTable
CREATE TABLE "shared_versions" (
    "serial" BIGSERIAL NOT NULL,
    "room_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "shared_versions_pkey" PRIMARY KEY ("serial")
);

-- CreateIndex
CREATE INDEX "memory_versions_room_id_key_serial_idx" ON "memory_versions"("room_id", "key", "serial");

-- CreateIndex
CREATE INDEX "shared_versions_room_id_key_serial_idx" ON "shared_versions"("room_id", "key", "serial");

-- CreateIndex
CREATE INDEX "memories_room_id_has_status_idx" ON "memories"("room_id", "has_status");

-- AddForeignKey
ALTER TABLE "memory_versions" ADD CONSTRAINT "memory_versions_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "shared_versions" ADD CONSTRAINT "shared_versions_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The next scan reads every file again, and fills in the new columns.
UPDATE "memories" SET "stamp" = '';
