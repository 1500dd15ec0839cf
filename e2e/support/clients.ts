import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { registerWorker } from "@iii-ts/sdk";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { shorthand } from "../../test-support/shorthand.ts";

export const QUICK_RECONNECTS = { initialDelayMs: 20, maxDelayMs: 100 };

/** A client that ends with the test. `register` is the `registerWorker` of any SDK. */
export function connect({ url }, options = {}, register = registerWorker) {
  const defaults = { otel: { enabled: false }, reconnectionConfig: QUICK_RECONNECTS, shutdownTimeoutMs: 200 };
  const iii = register(url, { ...defaults, onError() {}, ...options });
  onTestFinished(() => iii.shutdown());
  const client = shorthand(iii);
  return {
    ...client,
    update: (scope, key, ops, more) => client.call("state::update", { scope, key, ops, ...more }),
    transact: (transaction) => client.call("state::transaction", transaction),
    deadLetters: (topic) => client.call("engine::queue::dlq_messages", { topic }),
    stats: (topic) => client.call("engine::queue::topic_stats", { topic }),
    /** Resolves once this client's triggers are in force: a write waits for state triggers, a publish for subscribers. */
    registered: () =>
      Promise.all([client.call("state::delete", { scope: "nothing", key: "nothing" }), client.publish("nothing", 0)]),
    /** Registers a function with a trigger, and gives the list that its payloads are added to. */
    listen(type, id, config, handler) {
      const payloads = client.record(id, handler);
      client.bind(type, id, config);
      return payloads;
    },
  };
}

/** A worker that reads and writes frames as text, as one in a language with 64-bit integers would. */
export async function connectRaw({ url }) {
  const socket = new WebSocket(url);
  onTestFinished(() => socket.terminate());
  const incoming = on(socket, "message");
  const unread = [];
  await once(socket, "open");
  async function take(part) {
    for (;;) {
      const index = unread.findIndex((frame) => frame.includes(part));
      if (index >= 0) return unread.splice(index, 1)[0];
      unread.push(String((await incoming.next()).value[0]));
    }
  }
  return {
    send: (frame) => socket.send(JSON.stringify(frame)),
    /** Gives the text of the reply. `data` is JSON text. */
    call(function_id, data, action) {
      const invocation_id = randomUUID();
      const head = JSON.stringify({ type: "invokefunction", invocation_id, function_id, action });
      socket.send(`${head.slice(0, -1)},"data":${data}}`);
      return take(invocation_id);
    },
    /** Answers the next call of a function with `outcome`, and gives the text of that call. */
    async serve(function_id, outcome = {}) {
      const frame = await take(`"function_id":"${function_id}"`);
      const { invocation_id } = JSON.parse(frame);
      socket.send(JSON.stringify({ type: "invocationresult", invocation_id, function_id, ...outcome }));
      return frame;
    },
  };
}
