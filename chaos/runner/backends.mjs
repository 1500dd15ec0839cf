import { hasPostgres } from "../../test-support/postgres.ts";
import { hasRabbitMq } from "../../test-support/rabbitmq.ts";
import { hasRedis } from "../../test-support/redis.ts";
import { BASIC_KINDS, HANDLERS } from "../history/entries.ts";

const kinds = Object.keys(HANDLERS);
export const FURTHER_KINDS = kinds.filter((kind) => !BASIC_KINDS.includes(kind));
const NOT_ON_RABBITMQ = ["unique", "debounced", "cancellable", "awaited", "held", "limited", "paced"];
// A transaction's job is in no such list, because a hand-over that is cut short repeats it.
const repeatsInPlace = ["event", "fifo", "feed"];

const keptIn = (server, isAvailable) => ({
  state: server,
  queue: server,
  engines: 2,
  kinds,
  repeatsInPlace,
  isAvailable,
});

export const BACKENDS = {
  file: { ...keptIn("file", true), engines: 1 },
  redis: keptIn("redis", hasRedis),
  postgres: keptIn("postgres", hasPostgres),
  rabbitmq: {
    ...keptIn("redis", hasRedis && hasRabbitMq),
    queue: "rabbitmq",
    kinds: kinds.filter((kind) => !NOT_ON_RABBITMQ.includes(kind)),
    repeatsInPlace: ["event"],
    mayDieTwice: true,
  },
  sentinel: keptIn("sentinel", hasRedis),
  cluster: keptIn("cluster", hasRedis),
};
