import { ConfigError, type Engine } from "@iii-ts/core";
import { RESERVED_SCOPE_PREFIX, sharedService } from "@iii-ts/core/worker";

/** What a worker keeps in the durable store. The names of its records and kind are stored, so they cannot change later. */
export interface Declaration {
  worker: string;
  /** Its records are in the scope `__iii__/<records>`. */
  records: string;
  /** Its inboxes are named `<kind>:<function id>`. They stay in one backend with its records. */
  kind?: string;
  /**
   * In a sharded store, its records and inboxes are in the shard of this tag, and commit with the scopes that have
   * `{tag}` in their names. Without one they are in the first shard. After a change, `iii move` moves them.
   */
  tag?: string;
  /** Lets `iii move` keep the record that is in use, where two backends have one. Otherwise it asks for `--prefer`. */
  prefersTarget?: boolean;
}

const NAME = /^[a-z][a-z\d-]*$/;
/** Adapters, heartbeats and health checks keep these scopes for themselves, and a migration would not see them. */
const ADAPTER_RECORDS = ["anchor", "engines", "outbox", "probe"];
const QUEUE_KINDS = ["queue", "topic"];

export const declarationsOf: (engine: Engine) => Declaration[] = sharedService("declared records", () => []);

export function scopeOf({ records }: Pick<Declaration, "records">): string {
  return RESERVED_SCOPE_PREFIX + records;
}

/** The scope and the kind of `DurableStore.under` end in its tag, in braces. Gives the declared name, and the tag. */
export function splitTag(name: string): [declared: string, tag?: string] {
  const [, declared = name, tag] = /^([^{]*)\{([^{}]+)\}$/.exec(name) ?? [];
  return [declared, tag];
}

/** For a worker's `create`. Throws a `ConfigError` if a name is malformed or taken. */
export function declareRecords(engine: Engine, declaration: Declaration): void {
  const { worker, records, kind, tag } = declaration;
  const rival = declarationsOf(engine).find((other) => other.records === records || (kind && other.kind === kind));
  if (rival?.worker === worker) throw new ConfigError([], `${worker} is listed twice. Remove one entry.`);
  if (rival || ADAPTER_RECORDS.includes(records) || (kind && QUEUE_KINDS.includes(kind))) {
    throw new ConfigError(
      [],
      `${worker} and ${rival?.worker ?? "the engine"} use one name for their records or their kind. Change one.`,
    );
  }
  if (![records, kind ?? records].every((name) => typeof name === "string" && NAME.test(name))) {
    throw new ConfigError(
      [],
      `${worker} must name its records and its kind in lower-case letters, digits and hyphens.`,
    );
  }
  if (tag !== undefined && !(typeof tag === "string" && /^[^{}]+$/.test(tag))) {
    throw new ConfigError([], `The tag of ${worker} must be a name without braces, such as shop.`);
  }
  declarationsOf(engine).push(declaration);
}
