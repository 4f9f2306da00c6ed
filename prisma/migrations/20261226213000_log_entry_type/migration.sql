ALTER TABLE "log_entries" ADD COLUMN "type" TEXT;

-- Until now every item but a message began with its type.
UPDATE "log_entries" SET "type" = coalesce(substring("data" FROM '^\{"type":"([a-z_.]+)"'), 'message');

ALTER TABLE "log_entries" ALTER COLUMN "type" SET NOT NULL;

CREATE INDEX "log_entries_room_type_id_idx" ON "log_entries"("room", "type", "id");
