"use client";

import type { ReactNode } from "react";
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
  return (
    <>
      <Markdown text={document.info.description} />
      {[...tags].map((tag) => (
        <Section key={tag} title={tag}>
          <div className="card divide-y divide-line">
            {routes
              .filter(({ operation }) => operation.tags[0] === tag)
              .map((route) => (
                <RouteEntry key={route.operation.operationId} {...route} />
              ))}
          </div>
        </Section>
      ))}
    </>
  );
}
