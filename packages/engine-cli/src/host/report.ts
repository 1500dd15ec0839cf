import type { Engine, Logger } from "@iii-ts/core";
import { describeBackend } from "@iii-ts/core/worker";
import { LISTENER_LABEL } from "@iii-ts/http-host";
import { describeBackendBriefly } from "./backend-name.ts";

/** Says where a running engine listens, then what each backend guarantees and lacks. */
export function reportStart(
  log: Logger,
  { addresses, backends }: Pick<Engine, "addresses" | "backends">,
  labels: ReadonlyMap<string, string>,
): void {
  const labelOf = (address: string): string => labels.get(address) ?? LISTENER_LABEL;
  const rankOf = (address: string): number => Number(labelOf(address) !== LISTENER_LABEL);
  for (const address of addresses.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    log.info({ report: { address } }, `${labelOf(address)} on ${address}`);
  }
  for (const { summary, notes: _, ...report } of backends.map(describeBackend)) {
    log.info({ report }, [describeBackendBriefly(report), ...summary].join(" "));
  }
}
