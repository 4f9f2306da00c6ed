-- CreateTable
CREATE TABLE "presences" (
    "agent_id" TEXT NOT NULL,
    "root" TEXT,
    "caller_root" TEXT,
    "host" TEXT,
    "room" TEXT,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "last_seen_at" TIMESTAMPTZ(3) NOT NULL,
    "query_count" INTEGER NOT NULL,
    "wrote_at" TIMESTAMPTZ(3),
    "edited_at" TIMESTAMPTZ(3),
    "edits" JSONB NOT NULL,
    "intent" TEXT,
    "declared" TEXT[],
    "told_of" TEXT[],

    CONSTRAINT "presences_pkey" PRIMARY KEY ("agent_id")
);

-- CreateTable
CREATE TABLE "missions" (
    "id" UUID NOT NULL,
    "agent_id" TEXT NOT NULL,
    "task" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "missions_pkey" PRIMARY KEY ("agent_id")
);

-- CreateIndex
CREATE UNIQUE INDEX "missions_id_key" ON "missions"("id");
