import { type Logger, notApplied, outcomeUnknown } from "@iii-ts/core";
import { isEngineError } from "@iii-ts/core/protocol";
import type { Endpoint } from "./broker/connection.ts";
import { Link, reasonOf } from "./broker/link.ts";
import { Publisher } from "./broker/publisher.ts";
import { Placer } from "./jobs/placer.ts";
import { Catalog } from "./topology/catalog.ts";
import { Declarer } from "./topology/declarer.ts";
import { Names } from "./topology/names.ts";
import { Topology } from "./topology/topology.ts";

/** What the parts of one adapter share. */
export class RabbitMqContext {
  /** For all but publishing: an alarm stops the broker from reading a connection that publishes, acks included. */
  readonly link: Link;
  readonly names: Names;
  readonly declarer: Declarer;
  readonly catalog: Catalog;
  readonly topology: Topology;
  readonly placer: Placer;
  readonly log: Logger;
  readonly #publishingLink: Link;

  constructor(endpoint: Endpoint, prefix: string, log: Logger) {
    this.log = log;
    this.link = new Link(endpoint, "consuming", log);
    this.#publishingLink = new Link(endpoint, "publishing", log);
    this.names = new Names(prefix);
    this.declarer = new Declarer(this.link, this.names);
    // The catalog has its own publisher, because jobs wait in the other one until the catalog lists their inbox.
    this.catalog = new Catalog(this.link, new Publisher(this.#publishingLink), this.declarer, this.names, log);
    this.topology = new Topology(this.link, this.declarer, this.names, this.catalog);
    this.placer = new Placer(new Publisher(this.#publishingLink), this.names, this.topology);
  }

  /** Runs a call that changes nothing. `action` completes "could not …". */
  async read<T>(action: string, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw notApplied(`Could not ${action} on RabbitMQ at ${this.link.location}: ${sentence(error)}`, error);
    }
  }

  /** Runs a call of several steps. Once the broker has been reached, a failure may leave some of them applied. */
  async change<T>(action: string, work: () => Promise<T>): Promise<T> {
    await this.read(action, () => this.link.connect());
    try {
      return await work();
    } catch (error) {
      throw outcomeUnknown(
        `Could not finish: ${action} on RabbitMQ at ${this.link.location}: ${sentence(error)}`,
        error,
      );
    }
  }

  async close(): Promise<void> {
    this.catalog.close();
    await Promise.all([this.link.close(), this.#publishingLink.close()]);
  }
}

function sentence(error: unknown): string {
  return isEngineError(error) ? error.message : `${reasonOf(error)}.`;
}
