/** A reason not to start that the owner can put right, so it is shown without a stack. */
export class StartError extends Error {
  override readonly name = "StartError";
}
