import { createRequire } from "node:module";

const { Redis } = createRequire(new URL("../../../packages/adapter-redis/package.json", import.meta.url))("ioredis");

const asText = (bytes) => bytes.toString("latin1");

async function withClient({ url }, use) {
  const client = new Redis(url, { protocol: 2 });
  return use(client).finally(() => client.disconnect());
}

/** The commands that write a server's keys again. Those with a lifetime are left out, since it has passed. */
export function saveRedis(server) {
  return withClient(server, async (client) => {
    const commands = [];
    for (const key of (await client.keys("*")).sort()) {
      if ((await client.pttl(key)) >= 0) continue;
      const type = await client.type(key);
      if (type === "hash") {
        for (const field of await client.hkeysBuffer(key)) {
          commands.push(["HSET", asText(Buffer.from(key)), asText(field), asText(await client.hgetBuffer(key, field))]);
        }
      } else if (type === "zset") {
        for (const member of await client.zrangeBuffer(key, 0, -1)) {
          commands.push(["ZADD", asText(Buffer.from(key)), String(await client.zscore(key, member)), asText(member)]);
        }
      } else throw new Error(`${key} is a ${type}, which this cannot save.`);
    }
    return commands;
  });
}

export function loadRedis(server, commands) {
  const asBytes = (text) => Buffer.from(text, "latin1");
  return withClient(server, (client) =>
    Promise.all(commands.map(([name, ...args]) => client.call(name, ...args.map(asBytes)))),
  );
}
