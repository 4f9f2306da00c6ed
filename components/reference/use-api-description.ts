import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { operationQuery } from "@/components/data/operation-query";
import type { OpenApiDocument } from "@/lib/openapi/describe-api";
import { getOpenApi } from "@/lib/openapi/operations";

export function useApiDescription(): UseQueryResult<OpenApiDocument> {
  return useQuery({
    ...operationQuery(getOpenApi, {}),
    select: (found) => found as OpenApiDocument,
  });
}
