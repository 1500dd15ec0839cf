import { describeBackend, type Engine, type Logger } from "@iii-ts/core";

/** Says where a running engine listens, then what each backend guarantees and lacks. */
export function reportStart(log: Logger, { addresses, backends }: Pick<Engine, "addresses" | "backends">): void {
  for (const address of addresses) log.info({ report: { address } }, `Listening on ${address}`);
  for (const { summary, ...report } of backends.map(describeBackend)) {
    const { kind, adapter, location } = report;
    const subject = `${kind === "state" ? "State" : "Queues"}: ${adapter} adapter${location ? ` (${location})` : ""}.`;
    log.info({ report }, [subject, ...summary].join(" "));
  }
}
