-- CreateIndex
CREATE INDEX "messages_room_id_recipient_seq_idx" ON "messages"("room_id", "recipient", "seq");
