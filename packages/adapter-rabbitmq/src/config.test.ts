import { describe, expect, it } from "vitest";
import { reservePort } from "../../../test-support/ports.ts";
import { openRabbitMq } from "../../../test-support/rabbitmq-rig.ts";

describe("the config", () => {
  it.each([
    ["another scheme", (port) => ({ url: `redis://:hunter2@127.0.0.1:${port}` }), /url: Expected a URL such as amqp/],
    ["no URL at all", () => ({ amqp_url: "guest:hunter2" }), /amqp_url: Expected a URL/],
    [
      "a bare slash in a password",
      (port) => ({ url: `amqp://127.0.0.1:${port}/hunter2@127.0.0.1` }),
      /url: .*percent-encoded/,
    ],
    ["both names of the URL", (_, url) => ({ url, amqp_url: url }), /url: This is another name for amqp_url/],
    ["a reserved prefix", (_, url) => ({ url, prefix: "amq" }), /prefix: Expected up to 64/],
    ["TLS settings on a plain URL", (_, url) => ({ url, tls: { ca_file: "ca.pem" } }), /tls: .* amqps:/],
    [
      "a missing CA file",
      (_, url) => ({ url: url.replace("amqp", "amqps"), tls: { ca_file: "absent.pem" } }),
      /tls.ca_file: Cannot read/,
    ],
  ])("refuses %s", async (_, configFor, message) => {
    const port = await reservePort();
    const error = await openRabbitMq(configFor(port, `amqp://me:hunter2@127.0.0.1:${port}`)).catch((e) => e);
    expect(error).toMatchObject({ code: "CONFIG_INVALID", message: expect.stringMatching(message) });
    expect(error.message).not.toContain("hunter2");
  });

  it("names a broker that cannot be reached, without its password", async () => {
    const port = await reservePort();
    const config = { url: `amqp://me:hunter2@127.0.0.1:${port}/shop`, connect_timeout_ms: 100 };
    const error = await openRabbitMq(config).catch((e) => e);
    expect(error.message).toContain(`Cannot use RabbitMQ at amqp://127.0.0.1:${port}/shop: connect ECONNREFUSED`);
    expect(error.message).not.toContain("hunter2");
  });
});
