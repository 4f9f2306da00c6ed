/** By a file's name: whether it holds writing and not code. */
export function isProse(path: string): boolean {
  return /\.(md|mdx|markdown|rst|txt)$/i.test(path);
}
