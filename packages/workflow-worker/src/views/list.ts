import { z } from "@iii-ts/core";
import { MIB, RUN_STATUSES, type RunSummary } from "@iii-ts/core/protocol";
import { noFields, optional, parseRequest } from "@iii-ts/core/worker";
import { decodeHead } from "../records/head-codec.ts";
import type { Homes } from "../records/homes.ts";
import { keys } from "../records/keys.ts";
import { runId, workflowId } from "../requests.ts";
import { summaryOf } from "./run-view.ts";

const listRequest = z.object({
  workflow: workflowId,
  status: optional(z.enum(RUN_STATUSES)),
  id_prefix: optional(z.union([z.literal(""), runId])),
  cursor: optional(runId),
  limit: optional(z.int().min(1).max(1000)),
});

/** In the order of their ids. The cursor is the last id of a page. */
export async function list(homes: Homes, payload: unknown): Promise<{ runs: RunSummary[]; cursor?: string }> {
  const { workflow, status, id_prefix = "", cursor, limit = 100 } = parseRequest(listRequest, payload);
  const home = await homes.find(workflow);
  if (!home) return { runs: [] };
  const keyOf = (id: string): string => (status ? keys.status(status, { workflow, id }) : keys.head({ workflow, id }));
  const idIn = (key: string): string => key.slice(keyOf("").length);
  const after = cursor === undefined ? undefined : keyOf(cursor);
  const page = await home.store.scan({ prefix: keyOf(id_prefix), after, limit, maxBytes: MIB });
  const addresses = page.entries.map(({ key }) => ({ workflow, id: idIn(key) }));
  const texts = status ? await home.read(...addresses.map(keys.head)) : page.entries.map(({ value }) => value);
  const runs = addresses.flatMap((address, index) => {
    const text = texts[index];
    const head = text && decodeHead(text);
    return head && head.status === (status ?? head.status) ? summaryOf(address, head) : [];
  });
  return { runs, cursor: page.after === undefined ? undefined : idIn(page.after) };
}

/** Every workflow that has been registered or started. */
export async function definitions(
  homes: Homes,
  payload: unknown,
): Promise<{ workflows: { workflow: string; tag?: string }[] }> {
  parseRequest(noFields, payload);
  return { workflows: (await homes.definitions()).map(({ workflow, tag }) => ({ workflow, tag })) };
}
