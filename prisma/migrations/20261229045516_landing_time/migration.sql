-- AlterTable
ALTER TABLE "task_evidence" ADD COLUMN     "landed_at" TIMESTAMPTZ(3);
