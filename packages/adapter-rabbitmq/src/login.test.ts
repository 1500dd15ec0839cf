import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { hasRabbitMq, startRabbitMq } from "../../../test-support/rabbitmq.ts";
import { job, openRabbitMq, receive } from "../../../test-support/rabbitmq-rig.ts";

const [USER, PASSWORD, VHOST] = ["zoë", "p@ss:/#%+ é€", "shop/eu"];

/** The permissions are those that the adapter's page asks for. */
const DEFINITIONS = {
  vhosts: [{ name: VHOST }, { name: "closed" }],
  users: [{ name: USER, password: PASSWORD, tags: "" }],
  permissions: [
    {
      user: USER,
      vhost: VHOST,
      configure: "^iii",
      write: "^(iii|amq.default$|amq.direct$)",
      read: "^(iii|amq.direct$)",
    },
  ],
};

describe.skipIf(!hasRabbitMq)("a user of one virtual host", () => {
  let folder;
  let broker;
  const open = (vhost) => {
    const [user, password, path] = [USER, PASSWORD, vhost].map(encodeURIComponent);
    return openRabbitMq({ url: `amqp://${user}:${password}@127.0.0.1:${broker.port}/${path}`, connect_timeout_ms: 1 });
  };

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "iii-definitions-"));
    const file = join(folder, "definitions.json");
    await writeFile(file, JSON.stringify(DEFINITIONS));
    broker = await startRabbitMq({ config: [`load_definitions = ${file}`] });
  });
  afterAll(async () => {
    await broker?.stop();
    await rm(folder, { recursive: true, force: true });
  });

  it("logs in with any characters in its name and password", async () => {
    const adapter = await open(VHOST);
    const { ids } = await receive(adapter, { inbox: { topic: "news", subscription: "mail" } });
    await adapter.enqueue([job("a", { to: { topic: "news" } })]);
    await expect.poll(ids).toEqual(["a"]);
  });

  it.each(["absent", "closed"])("is told that the virtual host %s cannot be used", async (vhost) => {
    await expect(open(vhost)).rejects.toThrow(`/${vhost}: the virtual host does not exist`);
  });
});
