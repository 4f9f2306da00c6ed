-- AlterTable
ALTER TABLE "presences" ADD COLUMN     "project_id" TEXT;

-- CreateTable
CREATE TABLE "visits" (
    "id" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "host" TEXT,
    "root" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "room" TEXT,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,
    "worked_at" TIMESTAMPTZ(3),
    "edited_at" TIMESTAMPTZ(3),

    CONSTRAINT "visits_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "clones" (
    "id" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "root" TEXT NOT NULL,
    "project_id" TEXT,
    "room" TEXT,
    "reporter" TEXT,
    "base" TEXT,
    "worktrees" JSONB NOT NULL,
    "unpushed" TEXT[],
    "observed_at" TIMESTAMPTZ(3) NOT NULL,
    "reported_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "clones_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "conflicts" (
    "id" TEXT NOT NULL,
    "sides" JSONB NOT NULL,
    "room" TEXT,
    "tried" BOOLEAN NOT NULL,
    "files" JSONB NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL,
    "told" TEXT[],

    CONSTRAINT "conflicts_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "landing_tickets" (
    "id" TEXT NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "agent_id" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "landing_tickets_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "project_rooms" (
    "project" TEXT NOT NULL,
    "room" TEXT NOT NULL,

    CONSTRAINT "project_rooms_pkey" PRIMARY KEY ("project")
);

-- CreateIndex
CREATE INDEX "visits_agent_id_idx" ON "visits"("agent_id");
