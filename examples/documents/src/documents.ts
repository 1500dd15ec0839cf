import { type Client, defineFunction, defineWorkflow, SnoozeError } from "@iii-ts/sdk";
import { z } from "zod";

const Document = z.object({ id: z.string(), revision: z.int(), tenant: z.string(), text: z.string() });
export type Document = z.infer<typeof Document>;
type Revision = Pick<Document, "id" | "revision">;

/** Another company's API. It may throw, or ask for a pause. */
export type EmbeddingApi = (tenant: string, chunk: string) => Promise<{ vector: number[] } | { retryAfterMs: number }>;

export const indexDocument = defineWorkflow("documents::index", { input: Document, result: z.int() });
const reindex = defineFunction("documents::reindex", { payload: Document });
const embed = defineFunction<{ tenant: string; chunk: string }, number[]>("documents::embed", { queue: "embed" });

export const indexOf = (iii: Client) => iii.scope<{ revision: number; vectors: number[][] }>("index");
/** The chunks that each tenant is billed for. */
export const usageOf = (iii: Client) => iii.scope<number>("usage");

const runIdOf = ({ id, revision }: Revision): string => `${id}@${revision}`;
export const indexingOf = (iii: Client, revision: Revision) => iii.run(indexDocument, runIdOf(revision));

/** Safe to repeat. The revisions of a document take turns. */
export const indexNow = (iii: Client, document: Document) =>
  iii.start(indexDocument, document, { id: runIdOf(document), key: document.id });

/** Call it at each edit. Only the last of a burst is indexed. */
export const indexSoon = (iii: Client, document: Document) =>
  iii.enqueue(reindex, document, { debounce: { key: document.id, wait_ms: "2s" } });

export function serveDocuments(iii: Client, api: EmbeddingApi): void {
  const [index, usage] = [indexOf(iii), usageOf(iii)];

  iii.handle(indexDocument, async ({ id, revision, tenant, text }, run) => {
    const chunks = text.split("\n").filter((line) => line.trim() !== "");
    let done = 0;
    const vectors = await Promise.all(
      chunks.map(async (chunk) => {
        const vector = await run.call("embed", embed, { tenant, chunk });
        run.progress({ done: ++done, total: chunks.length });
        return vector;
      }),
    );
    await run.transaction("publish", async (tx) => {
      const published = await tx.get(index, id);
      if (!published || published.revision < revision) tx.set(index, id, { revision, vectors });
      tx.update(usage, tenant, [{ type: "increment", path: "", by: chunks.length }]);
    });
    return chunks.length;
  });

  iii.handle(embed, async ({ tenant, chunk }) => {
    const answer = await api(tenant, chunk);
    if ("retryAfterMs" in answer) throw new SnoozeError(answer.retryAfterMs);
    return answer.vector;
  });

  iii.handle(reindex, (document) => indexNow(iii, document));
}
