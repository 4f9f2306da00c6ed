/**
 * A mark (`markOf`) for each line of instructions that a release has written. By these `connect`
 * tells an outdated line, which it replaces, from one that the user added, which it keeps.
 */
export const EARLIER_LINES: readonly string[] = `
  7dab02 557f96 c23b57 b0f430 95ae89 0797cd ced83a 8199e3 0e310b d4ada9 cb23b3 385f57 08ecf8
  0d2fea ba4cfd 2e8343 268b12 991ce3 00b4fc 66eb25 b04f30 746113 181de2 0b27ab 993c4c a46cb3
  293191 bcf3c7 511011 5661c7 e4b953 d9bfec c41098`
  .trim()
  .split(/\s+/);
