import type { Records } from "@iii-ts/core";
import type { RedisContext } from "../context.ts";
import { SCRIPTS } from "../scripts.ts";

/** The engine's records, which are the fields of one hash under `tag`. */
export function recordsOf({ connection, layout }: RedisContext, tag: string): Records {
  const key = layout.key(tag, "engine");
  return {
    async list(prefix) {
      const all = await connection.read((client) => client.hgetall(key));
      return new Map(Object.entries(all).filter(([name]) => name.startsWith(prefix)));
    },
    async put(name, value) {
      // The script passes on two arguments, and HDEL takes any number of fields.
      const command = value === undefined ? ["HDEL", name, name] : ["HSET", name, value];
      await connection.runPatiently(SCRIPTS.setField, [key], command);
    },
  };
}
