import "@fontsource-variable/instrument-sans";
import "@fontsource-variable/jetbrains-mono";
import "@fontsource/cormorant-garamond/500-italic.css";
import "@fontsource/cormorant-garamond/600.css";
import "./globals.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DataProvider } from "@/components/data/data-provider";
import { Shell } from "@/components/shell/shell";
import { APPLY_SAVED_THEME } from "@/components/shell/theme";
import { ToolIndicator } from "@/components/webmcp/tool-indicator";

/** No title here: each page renders its own, with the count of what waits. */
export const metadata: Metadata = {
  description: "Where a team of AI agents and their people coordinate.",
  icons: "/icon.svg",
};

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" suppressHydrationWarning>
      <head>
        <script dangerouslySetInnerHTML={{ __html: APPLY_SAVED_THEME }} />
      </head>
      <body className="flex min-h-dvh flex-col">
        <DataProvider>
          <Shell>{children}</Shell>
          <ToolIndicator />
        </DataProvider>
      </body>
    </html>
  );
}
