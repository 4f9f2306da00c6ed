-- AlterTable
ALTER TABLE "seats" ADD COLUMN     "cookie_hash" TEXT;

-- AlterTable
ALTER TABLE "sessions" ADD COLUMN     "stage" TEXT NOT NULL DEFAULT 'join',
ADD COLUMN     "table_id" UUID;

-- CreateTable
CREATE TABLE "invites" (
    "code" TEXT NOT NULL,
    "session_id" UUID NOT NULL,

    CONSTRAINT "invites_pkey" PRIMARY KEY ("code")
);

-- CreateTable
CREATE TABLE "vaults" (
    "table_id" UUID NOT NULL,
    "handle" TEXT NOT NULL,
    "data" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "vaults_pkey" PRIMARY KEY ("table_id","handle")
);

-- CreateTable
CREATE TABLE "signing_secrets" (
    "id" INTEGER NOT NULL,
    "secret" TEXT NOT NULL,

    CONSTRAINT "signing_secrets_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "invites_session_id_key" ON "invites"("session_id");

-- AddForeignKey
ALTER TABLE "invites" ADD CONSTRAINT "invites_session_id_fkey" FOREIGN KEY ("session_id") REFERENCES "sessions"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "vaults" ADD CONSTRAINT "vaults_table_id_fkey" FOREIGN KEY ("table_id") REFERENCES "sessions"("id") ON DELETE CASCADE ON UPDATE CASCADE;
