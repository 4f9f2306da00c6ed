"use client";

import { type ReactNode, useEffect } from "react";
import { PageTitle } from "@/components/shell/page-title";
import { Loaded } from "@/components/ui/loaded";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/section";
import { getOpenApi } from "@/lib/host/contract";
import type { OpenApiDocument } from "@/lib/platform/operations/openapi";
import { RouteEntry } from "./route-entry";
import { useApiDescription } from "./use-api-description";

export function ReferencePage(): ReactNode {
  return (
    <div className="mx-auto grid max-w-4xl grid-cols-1 gap-8 pt-4">
      <PageTitle>API reference</PageTitle>
      <div>
        <h1 className="display text-5xl">The REST API</h1>
        <p className="mt-2 text-soft">
          Made from the definitions that the server runs on, as is{" "}
          <a className="link" href={getOpenApi.path}>
            the OpenAPI document
          </a>
          .
        </p>
      </div>
      <Loaded query={useApiDescription()} what="the API's description">
        {(document) => <Groups document={document} />}
      </Loaded>
    </div>
  );
}

function Groups({ document }: { document: OpenApiDocument }): ReactNode {
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
  const tags = new Set(routes.map(({ operation }) => operation.tags[0]));
  const routesOf = (tag?: string): typeof routes =>
    routes.filter(({ operation }) => operation.tags[0] === tag);

  // The browser looked for the route before the description had arrived, and opens none by itself.
  useEffect(() => {
    const reveal = (): void => {
      const entry = window.document.getElementById(location.hash.slice(1));
      if (!(entry instanceof HTMLDetailsElement)) return;
      entry.open = true;
      entry.scrollIntoView();
    };
    reveal();
    addEventListener("hashchange", reveal);
    return () => removeEventListener("hashchange", reveal);
  }, []);
  return (
    <>
      <Markdown text={document.info.description} />
      <nav aria-label="Index" className="card grid grid-cols-1 gap-3 p-5 text-sm">
        {[...tags].map((tag) => (
          <div key={tag} className="grid grid-cols-1 gap-x-4 sm:grid-cols-[9rem_minmax(0,1fr)]">
            <p className="leading-6 font-medium">{tag}</p>
            <ul className="flex flex-wrap gap-x-4 font-mono text-xs leading-6">
              {routesOf(tag).map(({ operation: { operationId } }) => (
                <li key={operationId}>
                  <a href={`#${operationId}`} className="link">
                    {operationId}
                  </a>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </nav>
      {[...tags].map((tag) => (
        <Section key={tag} title={tag}>
          <div className="card divide-y divide-line">
            {routesOf(tag).map((route) => (
              <RouteEntry key={route.operation.operationId} {...route} />
            ))}
          </div>
        </Section>
      ))}
    </>
  );
}
