/** Data starts in the first format, and gets a newer one just before it holds what an older engine would misread. */
export const FIRST_FORMAT = 1;
/** Adds the shared bodies of queue/bodies.lua, limits by key, history, and state in several shards. */
export const NEWEST_FORMAT = 2;

/** A shard is a fixed set of keys under one hash tag, so a script declares all that it touches. */
export const STATE_TAG = "state";
/** Holds every queue and topic, except on Cluster, where each has a tag of its own. */
export const QUEUES_TAG = "queues";

/** Every name that the adapter uses in Redis. */
export class Layout {
  readonly format: string;
  /** On Cluster: the tags of all queues and topics. */
  readonly catalog: string;
  /** Followed by an engine's name. */
  readonly channel: string;
  readonly #prefix: string;

  constructor(prefix: string) {
    this.#prefix = prefix.replace(/:$/, "");
    this.format = this.key("meta", "format");
    this.catalog = this.key("meta", "catalog");
    this.channel = `${this.#prefix}:wake:`;
  }

  key(tag: string, name: string): string {
    return `${this.#prefix}:{${tag}}:${name}`;
  }

  /** In the order of batch/request.lua. */
  batchKeys(tag: string): string[] {
    const keys = ["receipts", "records", "texts", "index"].map((name) => this.key(tag, name));
    return tag.startsWith(STATE_TAG) ? keys.concat(this.stateKeys(tag)) : keys;
  }

  /** Every adapter on that data listens on the first, and those that read the newest format on the second too. */
  presenceChannels(storeId: string): [all: string, newest: string] {
    return [this.channel + storeId, `${this.channel}${storeId}:${NEWEST_FORMAT}`];
  }

  /** Starts the channels of messages between engines. Channels span a server's databases, so the id keeps them apart. */
  messageChannels(storeId: string): string {
    return `${this.channel}${storeId}:`;
  }

  stateKeys(tag: string): string[] {
    return ["heads", "values", "keys", "expiries"].map((name) => this.key(tag, name));
  }
}

/** Encoded, because a brace in a name would end the tag. */
export function ownTag(owner: { queue: string } | { topic: string }): string {
  const [kind, name] = "queue" in owner ? ["queue", owner.queue] : ["topic", owner.topic];
  return `${kind}:${name.replace(/[%{}]/g, encodeURIComponent)}`;
}
