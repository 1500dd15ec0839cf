import type { Document, EmbeddingApi } from "./documents.ts";

export const vectorOf = (chunk: string): number[] => [chunk.length, ...Buffer.from(chunk.slice(-3))];

/** An API that fails at the first request for every seventh chunk, and asks for a pause at every eleventh. */
export function flakyApi(): EmbeddingApi {
  const seen = new Set<string>();
  return async (tenant, chunk) => {
    const isNew = seen.size < seen.add(`${tenant}/${chunk}`).size;
    if (isNew && seen.size % 7 === 0) throw new Error("502 Bad Gateway");
    return isNew && seen.size % 11 === 0 ? { retryAfterMs: 200 } : { vector: vectorOf(chunk) };
  };
}

export function sample(tenant: string, id: string, { revision = 1, chunks = 200 } = {}): Document {
  const lines = Array.from({ length: chunks }, (_, line) => `${id}, revision ${revision}, line ${line}`);
  return { id, revision, tenant, text: lines.join("\n") };
}
