/** The baseline of `npm run bench -- speed`. It is no operation, so a Hall answers 404 here. */
export function GET(): Response {
  return new Response(null, { status: 204 });
}
