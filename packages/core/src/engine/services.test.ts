import { EngineBuilder, silentLogger } from "@iii-ts/core";
import { sharedService } from "@iii-ts/core/worker";
import { expect, test } from "vitest";

// Each use makes its own object, as each copy of a package would.
const greeting = () => ({ name: "greeting", providedBy: "greeter" });

function builderOf(names, seen = []) {
  const builder = new EngineBuilder({ log: silentLogger })
    .registerWorker("greeter", {
      create(engine) {
        engine.services.provide(greeting(), "hello");
        return {};
      },
    })
    .registerWorker("listener", {
      requires: [greeting()],
      create: (engine) => ({ check: () => void seen.push(engine.services.get(greeting())) }),
    });
  for (const name of names) builder.addWorker(name);
  return builder;
}

test("a worker gets a service by its name from an entry that comes after it", async () => {
  const seen = [];
  await builderOf(["listener", "greeter"], seen).check();
  expect(seen).toEqual(["hello"]);
});

test.each(["check", "build"])("%s names the entry that would provide a missing service", async (step) => {
  await expect(builderOf(["listener"])[step]()).rejects.toMatchObject({
    path: ["workers", 0, "name"],
    problem: expect.stringContaining('Add "- name: greeter" under "workers"'),
  });
});

test("a second provider is refused", async () => {
  await expect(builderOf(["greeter", "greeter"]).check()).rejects.toMatchObject({
    path: ["workers", 1, "config"],
    problem: 'Two entries provide the service "greeting". Remove one.',
  });
});

test("copies of a shared service agree within an engine, and engines share nothing", async () => {
  const [ours, theirs] = [sharedService("list", () => []), sharedService("list", () => [])];
  const [one, other] = [await builderOf([]).plan(), await builderOf([]).plan()];
  expect(theirs(one)).toBe(ours(one));
  expect(ours(other)).not.toBe(ours(one));
});
