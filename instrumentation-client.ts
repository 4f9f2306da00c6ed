import * as z from "zod";

// Runs before any schema is built. Otherwise zod tries eval, which the pages' policy forbids.
z.config({ jitless: true });
