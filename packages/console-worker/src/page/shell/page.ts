import type { ResultOf } from "../client/api.ts";
import type { Query } from "../client/query.ts";
import type { Params } from "../client/route.ts";
import type { Throughput } from "../client/throughput.ts";

export interface PageProps {
  params: Params;
  status: Query<ResultOf<"status">>;
  overview: Query<ResultOf<"overview">>;
  throughput: Throughput;
  /** By the engine's clock. */
  now: number;
  /** When the engine and its backends were last found in order, by `performance.now()`. It is 0 during an outage. */
  healthyAt: number;
}
