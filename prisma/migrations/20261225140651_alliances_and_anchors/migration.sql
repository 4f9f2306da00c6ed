-- CreateTable
CREATE TABLE "alliances" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kicker" TEXT NOT NULL,
    "blurb" TEXT NOT NULL,
    "meta" TEXT NOT NULL,
    "href" TEXT,
    "code" TEXT NOT NULL,
    "ends_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removed_at" TIMESTAMPTZ(3),

    CONSTRAINT "alliances_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "pool_nodes" (
    "id" UUID NOT NULL,
    "alliance_id" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "public_key" TEXT NOT NULL,
    "app" TEXT NOT NULL,
    "purpose" TEXT,
    "capabilities" TEXT NOT NULL,
    "search_text" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pool_nodes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "anchors" (
    "hash" TEXT NOT NULL,
    "room_id" UUID NOT NULL,
    "short_id" TEXT NOT NULL,
    "network" TEXT NOT NULL,
    "account" TEXT NOT NULL,
    "sequence" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "envelope" TEXT NOT NULL,
    "ledger" INTEGER,
    "anchored_at" TIMESTAMPTZ(3),
    "replaces" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "anchors_pkey" PRIMARY KEY ("hash")
);

-- CreateIndex
CREATE UNIQUE INDEX "pool_nodes_alliance_id_origin_key" ON "pool_nodes"("alliance_id", "origin");

-- CreateIndex
CREATE INDEX "anchors_room_id_short_id_idx" ON "anchors"("room_id", "short_id");

-- AddForeignKey
ALTER TABLE "pool_nodes" ADD CONSTRAINT "pool_nodes_alliance_id_fkey" FOREIGN KEY ("alliance_id") REFERENCES "alliances"("id") ON DELETE CASCADE ON UPDATE CASCADE;
