import type { Layout } from "../layout.ts";
import { serversOf } from "../server/client.ts";
import type { Connection } from "./connection.ts";

/** How many adapters are connected to this data, and how many of them read the newest format. */
export async function countAdapters(
  connection: Connection,
  layout: Layout,
  storeId: string,
): Promise<{ all: number; newest: number }> {
  const counts = { all: 0, newest: 0 };
  // Each node of a cluster counts only its own.
  for (const server of serversOf(connection.client, "all")) {
    const [, all, , newest] = await connection.read(() => server.pubsub("NUMSUB", ...layout.presenceChannels(storeId)));
    counts.all += Number(all);
    counts.newest += Number(newest);
  }
  return counts;
}
