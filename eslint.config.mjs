import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "**/testing/**", "e2e/**"];
/** The node's own code, its doors, and the registries that list it. */
const NODE_EDGE = [
  "{lib/modules/node,lib/host,lib/transports/webmcp,components/alliances}/**",
  "lib/transports/cli/{commands/alliance,commands/session-anchor,doctor/check-stellar}.ts",
  "lib/transports/tools/stellar-tools.ts",
  "components/{session/quality/anchor.tsx,data/outdated-by.ts}",
];
const FRAMEWORKS = {
  group: ["next", "next/*", "react", "react-dom", "@/app/*", "@/components/*"],
  message: "Only the transports and the pages know of Next.js or React.",
};
const STELLAR_SDK = {
  group: ["@stellar/*"],
  allowTypeImports: true,
  message: "Call loadSdk(), so that the SDK loads only when it is used.",
};

export default defineConfig(
  globalIgnores([".next", ".build", "lib/platform/db/generated", "next-env.d.ts", "test-results"]),
  { files: ["app/**", "components/**"], extends: [next] },
  typescript.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "smart"],
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "ImportDeclaration[source.value='zod'] > :matches(ImportSpecifier[imported.name='z'], ImportDefaultSpecifier)",
          message:
            'Write `import * as z from "zod"`, so that a bundle leaves out what it does not use.',
        },
      ],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["{app,bench,components,lib}/**/*.{ts,tsx}"],
    ignores: TESTS,
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ["lib/{platform,modules,host,git,agent-clients}/**"],
    ignores: TESTS,
    rules: { "no-restricted-imports": ["error", { patterns: [FRAMEWORKS] }] },
  },
  {
    files: ["{components,lib}/**"],
    ignores: [...TESTS, ...NODE_EDGE],
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            STELLAR_SDK,
            {
              regex: "^@/lib/modules/node(/|$)",
              message: "The core does not import alliances, the pool or Stellar.",
            },
          ],
        },
      ],
    },
  },
  {
    files: NODE_EDGE,
    ignores: TESTS,
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns: [STELLAR_SDK] }] },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
);
