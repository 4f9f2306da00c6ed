/** Short enough for any proxy. */
const POLL_S = 25;

/** Waits for up to `waitS` in several requests, and gives the first answer, or else the last result. */
export async function poll<Result>(
  waitS: number,
  request: (timeoutS: number, last?: Result) => Promise<Result>,
  isAnswer: (result: Result) => boolean,
): Promise<Result> {
  const deadline = Date.now() + waitS * 1000;

  for (let last: Result | undefined; ;) {
    last = await request(Math.min(POLL_S, Math.max(0, deadline - Date.now()) / 1000), last);
    if (isAnswer(last) || Date.now() >= deadline) return last;
  }
}
