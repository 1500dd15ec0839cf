import { expect, test } from "vitest";
import { connect } from "../support/clients.ts";
import { engineForSuite } from "../support/processes.ts";
import { uniqueName } from "../support/steps.ts";
import { SDKS } from "./sdks.ts";

const engine = engineForSuite(() => ({
  config: {
    workers: [
      { name: "iii-stream", config: { port: 0, adapter: { name: "kv", config: { store_method: "in_memory" } } } },
      { name: "iii-pubsub", config: { adapter: { name: "local" } } },
    ],
  },
}));

test.each(SDKS)("$name uses streams, overrides and pub/sub", async (sdk) => {
  const [{ iii, call, record }, name] = [connect(engine, undefined, sdk.registerWorker), uniqueName()];
  const [frames, messages] = [record(`${name}::changed`), record(`${name}::heard`)];
  iii.registerTrigger({ type: "stream", function_id: `${name}::changed`, config: { stream_name: name } });
  iii.registerTrigger({ type: "subscribe", function_id: `${name}::heard`, config: { topic: name } });
  const item = { stream_name: name, group_id: "g", item_id: "a" };
  expect(await call("stream::set", { ...item, data: { n: 1 } })).toEqual({ old_value: null, new_value: { n: 1 } });
  expect(await call("stream::delete", item)).toEqual({ old_value: { n: 1 } });
  expect(await call("stream::get", item)).toBeUndefined();
  await expect.poll(() => frames.map(({ event }) => event.type)).toEqual(["create", "delete"]);

  expect(await call("publish", { topic: name, data: { n: 2 } })).toBeUndefined();
  await expect.poll(() => messages).toEqual([{ n: 2 }]);

  const { createStream } = iii.createStream ? {} : await import(`${sdk.name}/helpers`);
  const echo = async (request) => ({ new_value: request.data });
  const storage = { get: echo, set: echo, delete: echo, listGroups: echo, list: async () => ["theirs"] };
  if (createStream) createStream(iii, name, storage);
  else iii.createStream(name, storage);
  expect(await call("stream::list", { stream_name: name, group_id: "g" })).toEqual(["theirs"]);
  await call("stream::set", { ...item, data: 3 });
  await expect.poll(() => frames[2]?.event).toEqual({ type: "create", data: 3 });
});
