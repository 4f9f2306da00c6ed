CREATE EXTENSION IF NOT EXISTS vector;

-- AlterTable
ALTER TABLE "claims" ADD COLUMN     "expires_at" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "handle" TEXT NOT NULL,
ADD COLUMN     "line" INTEGER,
ADD COLUMN     "slug" TEXT NOT NULL,
ADD COLUMN     "text" TEXT NOT NULL,
ADD COLUMN     "ttl_ms" INTEGER NOT NULL;

-- AlterTable
ALTER TABLE "memories" ADD COLUMN     "body" TEXT NOT NULL,
ADD COLUMN     "created_at" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "created_by" TEXT NOT NULL,
ADD COLUMN     "file" TEXT NOT NULL,
ADD COLUMN     "folder" TEXT NOT NULL,
ADD COLUMN     "hash" TEXT NOT NULL,
ADD COLUMN     "is_embedded" BOOLEAN NOT NULL,
ADD COLUMN     "is_object" BOOLEAN NOT NULL,
ADD COLUMN     "key" TEXT NOT NULL,
ADD COLUMN     "serial" SERIAL NOT NULL,
ADD COLUMN     "stamp" TEXT NOT NULL,
ADD COLUMN     "tags" TEXT[],
ADD COLUMN     "term_count" INTEGER NOT NULL,
ADD COLUMN     "title" TEXT,
ADD COLUMN     "updated_at" TIMESTAMPTZ(3) NOT NULL,
ADD COLUMN     "updated_by" TEXT NOT NULL,
ADD COLUMN     "version" INTEGER NOT NULL,
ADD COLUMN     "warning" TEXT;

-- CreateTable
CREATE TABLE "tombstones" (
    "room_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "removed_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "tombstones_pkey" PRIMARY KEY ("room_id","key")
);

-- CreateTable
CREATE TABLE "postings" (
    "room_id" UUID NOT NULL,
    "term" TEXT NOT NULL,
    "serial" INTEGER NOT NULL,
    "frequency" INTEGER NOT NULL,
    "term_count" INTEGER NOT NULL,

    CONSTRAINT "postings_pkey" PRIMARY KEY ("term","room_id","serial")
);

-- CreateTable
CREATE TABLE "passages" (
    "serial" INTEGER NOT NULL,
    "hash" TEXT NOT NULL,
    "room_id" UUID NOT NULL,
    "embedding" vector(384) NOT NULL,

    CONSTRAINT "passages_pkey" PRIMARY KEY ("serial","hash")
);

-- CreateIndex
CREATE INDEX "postings_serial_idx" ON "postings"("serial");

-- CreateIndex
CREATE INDEX "passages_room_id_idx" ON "passages"("room_id");

-- CreateIndex
CREATE INDEX "claims_room_id_idx" ON "claims"("room_id");

-- CreateIndex
CREATE INDEX "claims_handle_idx" ON "claims"("handle");

-- CreateIndex
CREATE UNIQUE INDEX "memories_serial_key" ON "memories"("serial");

-- CreateIndex
CREATE INDEX "memories_room_id_updated_at_serial_idx" ON "memories"("room_id", "updated_at", "serial");

-- CreateIndex
CREATE INDEX "memories_room_id_folder_idx" ON "memories"("room_id", "folder");

-- CreateIndex
CREATE INDEX "memories_is_embedded_updated_at_serial_idx" ON "memories"("is_embedded", "updated_at", "serial");

-- CreateIndex
CREATE UNIQUE INDEX "memories_room_id_key_key" ON "memories"("room_id", "key");

-- AddForeignKey
ALTER TABLE "postings" ADD CONSTRAINT "postings_serial_fkey" FOREIGN KEY ("serial") REFERENCES "memories"("serial") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "passages" ADD CONSTRAINT "passages_serial_fkey" FOREIGN KEY ("serial") REFERENCES "memories"("serial") ON DELETE CASCADE ON UPDATE CASCADE;
