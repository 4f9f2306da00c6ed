CREATE EXTENSION IF NOT EXISTS vector;

-- CreateTable
CREATE TABLE "memories" (
    "id" UUID NOT NULL,
    "serial" SERIAL NOT NULL,
    "room_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "folder" TEXT NOT NULL,
    "file" TEXT NOT NULL,
    "stamp" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "title" TEXT,
    "body" TEXT NOT NULL,
    "is_object" BOOLEAN NOT NULL,
    "tags" TEXT[],
    "warning" TEXT,
    "version" INTEGER NOT NULL,
    "created_by" TEXT NOT NULL,
    "updated_by" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "term_count" INTEGER NOT NULL,
    "is_embedded" BOOLEAN NOT NULL,

    CONSTRAINT "memories_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "sessions" (
    "id" UUID NOT NULL,
    "room_id" UUID NOT NULL,
    "short_id" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "data" TEXT NOT NULL,
    "backdrop" TEXT,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "state" TEXT NOT NULL,
    "is_live" BOOLEAN,
    "topic" TEXT,
    "round" INTEGER NOT NULL,
    "awaits_join" TEXT[],
    "awaits_reply" TEXT[],
    "due_at" TIMESTAMPTZ(3),

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "claims" (
    "id" UUID NOT NULL,
    "room_id" UUID NOT NULL,
    "slug" TEXT NOT NULL,
    "line" INTEGER,
    "text" TEXT NOT NULL,
    "handle" TEXT NOT NULL,
    "ttl_ms" INTEGER NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "claims_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "rooms" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "rooms_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "messages" (
    "seq" BIGSERIAL NOT NULL,
    "id" UUID NOT NULL,
    "room_id" UUID NOT NULL,
    "session_id" UUID,
    "channel" TEXT NOT NULL,
    "sender" TEXT NOT NULL,
    "recipient" TEXT,
    "type" TEXT NOT NULL,
    "content" TEXT NOT NULL,
    "metadata" TEXT,
    "kind" TEXT,
    "status" TEXT,
    "idempotency_key" TEXT,
    "request_hash" TEXT,
    "expires_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "messages_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "log_entries" (
    "id" BIGSERIAL NOT NULL,
    "room" TEXT,
    "session_id" UUID,
    "audience" TEXT[],
    "data" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3),

    CONSTRAINT "log_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "inboxes" (
    "agent_id" TEXT NOT NULL,
    "told_until" BIGINT NOT NULL,

    CONSTRAINT "inboxes_pkey" PRIMARY KEY ("agent_id")
);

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

-- CreateIndex
CREATE INDEX "postings_serial_idx" ON "postings"("serial");

-- CreateIndex
CREATE INDEX "passages_room_id_idx" ON "passages"("room_id");

-- CreateIndex
CREATE INDEX "sessions_room_id_created_at_idx" ON "sessions"("room_id", "created_at");

-- CreateIndex
CREATE INDEX "sessions_short_id_idx" ON "sessions"("short_id");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_room_id_short_id_key" ON "sessions"("room_id", "short_id");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_is_live_room_id_key" ON "sessions"("is_live", "room_id");

-- CreateIndex
CREATE INDEX "seats_handle_idx" ON "seats"("handle");

-- CreateIndex
CREATE UNIQUE INDEX "seats_session_id_handle_key" ON "seats"("session_id", "handle");

-- CreateIndex
CREATE INDEX "claims_room_id_idx" ON "claims"("room_id");

-- CreateIndex
CREATE INDEX "claims_handle_idx" ON "claims"("handle");

-- CreateIndex
CREATE UNIQUE INDEX "missions_id_key" ON "missions"("id");

-- CreateIndex
CREATE UNIQUE INDEX "rooms_name_key" ON "rooms"("name");

-- CreateIndex
CREATE UNIQUE INDEX "messages_id_key" ON "messages"("id");

-- CreateIndex
CREATE INDEX "messages_room_id_seq_idx" ON "messages"("room_id", "seq");

-- CreateIndex
CREATE INDEX "messages_room_id_kind_seq_idx" ON "messages"("room_id", "kind", "seq");

-- CreateIndex
CREATE INDEX "messages_room_id_status_seq_idx" ON "messages"("room_id", "status", "seq");

-- CreateIndex
CREATE INDEX "messages_session_id_seq_idx" ON "messages"("session_id", "seq");

-- CreateIndex
CREATE INDEX "messages_expires_at_idx" ON "messages"("expires_at");

-- CreateIndex
CREATE UNIQUE INDEX "messages_room_id_sender_idempotency_key_key" ON "messages"("room_id", "sender", "idempotency_key");

-- CreateIndex
CREATE INDEX "log_entries_room_id_idx" ON "log_entries"("room", "id");

-- CreateIndex
CREATE INDEX "log_entries_expires_at_idx" ON "log_entries"("expires_at");

-- AddForeignKey
ALTER TABLE "memories" ADD CONSTRAINT "memories_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "postings" ADD CONSTRAINT "postings_serial_fkey" FOREIGN KEY ("serial") REFERENCES "memories"("serial") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "passages" ADD CONSTRAINT "passages_serial_fkey" FOREIGN KEY ("serial") REFERENCES "memories"("serial") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "seats" ADD CONSTRAINT "seats_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "claims" ADD CONSTRAINT "claims_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "messages" ADD CONSTRAINT "messages_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;
