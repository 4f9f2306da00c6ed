-- CreateTable
CREATE TABLE "name_uses" (
    "handle" TEXT NOT NULL,
    "instance" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "worktree" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,
    "told_of" TEXT[],

    CONSTRAINT "name_uses_pkey" PRIMARY KEY ("handle","instance")
);

-- CreateTable
CREATE TABLE "sleepers" (
    "name" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "waiter" TEXT,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "idle_since" TIMESTAMPTZ(3) NOT NULL,
    "room" TEXT,
    "worktree" TEXT,
    "takes_work" BOOLEAN NOT NULL,
    "held" TEXT,
    "wakes" TIMESTAMPTZ(3)[],
    "streak" TEXT[],
    "items" TEXT[],
    "tasks" TEXT[],
    "offer" TEXT,

    CONSTRAINT "sleepers_pkey" PRIMARY KEY ("name")
);
