import type { Logger } from "@iii-ts/core";
import { describeBackend, type Engine } from "@iii-ts/core/worker";
import { describeBackendBriefly } from "./backend-name.ts";

/** Says where a running engine listens, then what each backend guarantees and lacks. */
export function reportStart(log: Logger, { addresses, backends }: Pick<Engine, "addresses" | "backends">): void {
  const pages = addresses.filter((address) => address.startsWith("http:"));
  const sockets = addresses.filter((address) => !pages.includes(address));
  for (const address of sockets) log.info({ report: { address } }, `Listening on ${address}`);
  for (const address of pages) log.info({ report: { address } }, `Console on ${address}`);
  for (const { summary, notes: _, ...report } of backends.map(describeBackend)) {
    log.info({ report }, [describeBackendBriefly(report), ...summary].join(" "));
  }
}
