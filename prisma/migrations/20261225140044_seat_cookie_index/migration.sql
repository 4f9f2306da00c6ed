-- CreateIndex
CREATE INDEX "seats_cookie_hash_idx" ON "seats"("cookie_hash");
