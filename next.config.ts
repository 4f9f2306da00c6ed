import type { NextConfig } from "next";

const isDev = process.env.NODE_ENV === "development";

/** Nothing loads from another origin. Next's own start-up scripts are inline. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  `script-src 'self' 'unsafe-inline'${isDev ? " 'unsafe-eval'" : ""}`,
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join("; ");

const config: NextConfig = {
  poweredByHeader: false,
  // It would cost time on loopback and hold back stream events.
  compress: false,
  // A redirect loses the body of some clients' POST.
  skipTrailingSlashRedirect: true,
  // `npm test` checks types, and a first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // Each route loads at its first call, so a start does not wait for all hundred.
    preloadEntriesOnStart: false,
    // An installed package must not write to its own folder, so pages are cached in memory alone.
    isrFlushToDisk: false,
  },
  turbopack: { root: __dirname },
  headers: async () => [
    {
      source: "/((?!api/).*)",
      headers: [
        { key: "content-security-policy", value: CONTENT_SECURITY_POLICY },
        { key: "x-content-type-options", value: "nosniff" },
        { key: "referrer-policy", value: "same-origin" },
      ],
    },
  ],
};

export default config;
