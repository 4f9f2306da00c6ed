import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";

/**
 * An ext4 file system in an image. The image holds only what the kernel has sent to the device, so a
 * copy of it is the disk after a power cut. It needs Linux, and the right to mount.
 */
export class LoopDisk {
  readonly dir: string;
  private readonly image: string;

  private constructor(private readonly home: string) {
    this.dir = path.join(home, "mounted");
    this.image = path.join(home, "image");
  }

  static create(): LoopDisk {
    const disk = new LoopDisk(mkdtempSync(path.join(os.tmpdir(), "mycelium-disk-")));
    try {
      mkdirSync(disk.dir);
      run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0", disk.image, "1G");
      disk.mount();
      return disk;
    } catch (error) {
      rmSync(disk.home, { recursive: true });
      throw error;
    }
  }

  /** Loses all that was not flushed. Nothing may have a file open. */
  cutPower(): void {
    const copy = `${this.image}.copy`;
    run("cp", "--sparse=always", this.image, copy);
    run("umount", this.dir);
    renameSync(copy, this.image);
    this.mount();
  }

  /** A server that is being killed may still have files open. */
  remove(): void {
    run("umount", "--lazy", this.dir);
    rmSync(this.home, { recursive: true });
  }

  /** The journal commits only when it is asked to, so it does not write while the image is copied. */
  private mount(): void {
    run("mount", "-o", "loop,commit=3600", this.image, this.dir);
  }
}

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "pipe" });
}
