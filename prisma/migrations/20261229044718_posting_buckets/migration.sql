-- AlterTable
ALTER TABLE "postings" ADD COLUMN     "contents" TEXT;
