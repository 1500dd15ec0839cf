import "@iii-ts/adapter-bridge";
import { expect, test } from "vitest";
import "../../../../test-support/limited-adapters.ts";
import { deployment, onFile, onRabbitMq, queuesOn, stateOn } from "../../test-support/deployments.ts";
import { run } from "../../test-support/in-process.ts";

const CRON = { name: "iii-cron" };
const NOWHERE = "127.0.0.1:1";
const check = (...workers) => run(["config", "check", deployment(...workers).config]);

test.each([
  [
    "cron on a bridge",
    [CRON, stateOn({ name: "bridge", config: { bridge_url: `ws://${NOWHERE}` } })],
    "iii-cron keeps its schedules with state",
  ],
  ["two entries on one file", [stateOn("file"), stateOn("file", { scopes: ["a"] })], "Give each a file_path"],
  [
    "a setting that RabbitMQ lacks",
    [
      queuesOn(onRabbitMq({ url: `amqp://${NOWHERE}` }), {
        queue_configs: { a: { type: "fifo", message_group_field: "g", on_dead: "block" } },
      }),
    ],
    "on_dead: block",
  ],
])("config check refuses %s, as a start would", async (_name, workers, problem) => {
  expect(await check(...workers)).toMatchObject({ code: 1, stderr: expect.stringContaining(problem) });
});

test("config check says what it cannot know of an adapter that does not declare what it lacks", async () => {
  expect(await check(CRON, stateOn("limited"), queuesOn(onFile()))).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^Note: The "limited" adapter.*may still refuse iii-cron.\n$/),
  });
});
