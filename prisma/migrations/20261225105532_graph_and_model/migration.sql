-- CreateTable
CREATE TABLE "graph_sources" (
    "room_id" UUID NOT NULL,
    "type" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "facts" TEXT NOT NULL,
    "text_hash" TEXT,

    CONSTRAINT "graph_sources_pkey" PRIMARY KEY ("room_id","type","ref")
);

-- CreateTable
CREATE TABLE "graph_extractions" (
    "room_id" UUID NOT NULL,
    "model" TEXT NOT NULL,
    "text_hash" TEXT NOT NULL,
    "concepts" TEXT NOT NULL,
    "relations" TEXT,

    CONSTRAINT "graph_extractions_pkey" PRIMARY KEY ("room_id","model","text_hash")
);

-- CreateTable
CREATE TABLE "model_usage" (
    "day" TEXT NOT NULL,
    "room_id" UUID NOT NULL,
    "stage" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "fallbacks" INTEGER NOT NULL,
    "input_tokens" BIGINT NOT NULL,
    "output_tokens" BIGINT NOT NULL,

    CONSTRAINT "model_usage_pkey" PRIMARY KEY ("day","room_id","stage")
);

-- AddForeignKey
ALTER TABLE "graph_sources" ADD CONSTRAINT "graph_sources_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "graph_extractions" ADD CONSTRAINT "graph_extractions_room_id_fkey" FOREIGN KEY ("room_id") REFERENCES "rooms"("id") ON DELETE CASCADE ON UPDATE CASCADE;
