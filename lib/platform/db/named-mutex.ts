import { Mutex } from "async-mutex";

/** One queue to a name, within this process. */
export class NamedMutex {
  private readonly mutexes = new Map<string, Mutex>();

  async run<T>(name: string, work: () => Promise<T>): Promise<T> {
    const mutex = this.mutexes.get(name) ?? new Mutex();
    this.mutexes.set(name, mutex);
    try {
      return await mutex.runExclusive(work);
    } finally {
      if (!mutex.isLocked() && this.mutexes.get(name) === mutex) this.mutexes.delete(name);
    }
  }
}
