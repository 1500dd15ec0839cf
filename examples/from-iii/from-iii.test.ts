import { once } from "node:events";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { iii, project } from "../../packages/engine-cli/test-support/project.ts";
import { iiiFiles, queueIndexes } from "../../test-support/iii-data.ts";
import { reservePort } from "../../test-support/ports.ts";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const order = (id, status) => ({ id, dish: "soup", status });

function projectAsIiiLeftIt() {
  const orders = { served: order("served", "ready"), waiting: order("waiting", "placed") };
  const queues = {
    "__fn_queue::kitchen": {
      waiting: [{ id: "a", function_id: "orders::cook", data: JSON.stringify(orders.waiting) }],
    },
    "order.ready::guests::notify": { waiting: [{ id: "b", data: JSON.stringify(orders.served) }] },
  };
  const cwd = project({
    ...iiiFiles("data/state_store.db", { orders }),
    ...iiiFiles("data/stream_store", { "stream:board:counter": orders, "stream:board:table:7": { a: { id: "a" } } }),
    ...iiiFiles("data/queue_store", queueIndexes(queues)),
  });
  for (const name of ["config.yaml", "package.json", "src"]) cpSync(here(name), join(cwd, name), { recursive: true });
  symlinkSync(here("node_modules"), join(cwd, "node_modules"));
  return cwd;
}

async function joinBoard(port, groupId) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}`);
  onTestFinished(() => socket.terminate());
  const events = [];
  socket.on("message", (frame) => events.push(JSON.parse(frame).event));
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "join", data: { subscriptionId: "1", streamName: "board", groupId } }));
  await expect.poll(() => events[0]?.type).toBe("sync");
  return events;
}

test("the project runs from iii's config, on iii's client, with the data that iii left", async () => {
  const env = { PATH: process.env.PATH, HTTP_PORT: await reservePort(), STREAM_PORT: await reservePort() };
  const options = { cwd: projectAsIiiLeftIt(), env: { ...env, III_TOKEN: "secret" } };
  const api = async (path, init) => (await fetch(`http://127.0.0.1:${env.HTTP_PORT}${path}`, init)).json();
  const place = (id) =>
    api(`/orders/${id}`, { method: "PUT", headers: { "content-type": "application/json" }, body: '{"dish":"soup"}' });

  const config = ["--config", "config.yaml"];
  expect((await iii(config, options).ended).stderr).toContain("run: iii import --config config.yaml");
  const choices = ["--stream", "board", "--subscriber", "order.ready=guests::notify"];
  expect(await iii(["import", ...config, ...choices], options).ended).toMatchObject({ code: 0, stderr: "" });

  const engine = iii(config, options);
  for (const id of ["served", "waiting"]) await engine.prints(`Ding: ${id} is ready`);
  await expect.poll(() => api("/stats")).toEqual({ orders: 2 });
  expect(await api("/orders/waiting")).toEqual(order("waiting", "ready"));
  expect(await joinBoard(env.STREAM_PORT, "table:7")).toEqual([{ type: "sync", data: [{ id: "a" }] }]);

  const board = await joinBoard(env.STREAM_PORT, "counter");
  expect(board[0].data).toContainEqual(order("served", "ready"));
  expect(await place("new")).toEqual(order("new", "placed"));
  await engine.prints("Ding: new is ready");
  await expect.poll(() => board).toContainEqual({ type: "update", data: order("new", "ready") });

  await place("last");
  await engine.prints("Cooking last");
  expect(await engine.end("SIGTERM")).toMatchObject({ code: 0, stdout: expect.stringContaining("Cooked last") });
});
