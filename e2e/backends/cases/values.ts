import { expect, test } from "vitest";
import updateCases from "../../../packages/protocol/src/update/update-cases.json";
import { connect, connectRaw } from "../../support/clients.ts";
import { uniqueName } from "../../support/steps.ts";

/** What a JSON codec on the way would be most likely to change. */
const AWKWARD =
  '{"max":18446744073709551615,"min":-9223372036854775808,"odd":9007199254740993,' +
  '"list":[],"map":{},"nothing":null,"__proto__":{"a":[[]]},"text":"é😀\\u0000"}';

export function valueCases(engine) {
  test("state::update with skip_failed gives iii's result in all 65 recorded cases", async () => {
    const [{ get, set, update }, scope] = [connect(engine), uniqueName()];
    const outcomeOf = async ({ name, before, ops }) => {
      if (before !== undefined) await set(scope, name, before);
      const { old_value, new_value, errors = [] } = await update(scope, name, ops, { skip_failed: true });
      const error_codes = errors.map(({ op_index, code }) => ({ op_index, code }));
      return { name, old_value, new_value, stored: await get(scope, name), error_codes };
    };
    expect(updateCases).toHaveLength(65);
    expect(await Promise.all(updateCases.map(outcomeOf))).toEqual(
      updateCases.map(({ name, before = null, after, error_codes }) => {
        return { name, old_value: before, new_value: after, stored: after, error_codes };
      }),
    );
  });

  test("64-bit integers and awkward JSON pass unchanged through state and its triggers", async () => {
    const [raw, scope] = [await connectRaw(engine), uniqueName()];
    const at = `"scope":"${scope}","key":"k"`;
    raw.send({ type: "registerfunction", id: scope });
    raw.send({ type: "registertrigger", id: scope, trigger_type: "state", function_id: scope, config: { scope } });
    expect(await raw.call("state::set", `{${at},"value":${AWKWARD}}`)).toContain(`"new_value":${AWKWARD}`);
    expect(await raw.serve(scope)).toContain(`"new_value":${AWKWARD}`);
    expect(await raw.call("state::list", JSON.stringify({ scope }))).toContain(`[${AWKWARD}]`);

    const increased = AWKWARD.replace("9007199254740993", "18014398509481988");
    await raw.call("state::update", `{${at},"ops":[{"type":"increment","path":"odd","by":9007199254740995}]}`);
    expect(await raw.serve(scope)).toContain(`"old_value":${AWKWARD},"new_value":${increased}`);
    expect(await raw.call("state::get", `{${at}}`)).toContain(increased);
  });

  test("and through jobs, transactions, topics and dead letters", async () => {
    const [raw, name] = [await connectRaw(engine), uniqueName()];
    const config = { topic: name };
    raw.send({ type: "registerfunction", id: name });
    raw.send({ type: "registertrigger", id: name, trigger_type: "durable:subscriber", function_id: name, config });
    const job = `{"queue":"default","function_id":"${name}","data":${AWKWARD}}`;
    await raw.call("engine::queue::enqueue", job);
    await raw.call("state::transaction", `{"enqueue":[${job}]}`);
    for (const _ of ["enqueue", "transaction"]) expect(await raw.serve(name)).toContain(`"data":${AWKWARD}`);

    await raw.call("iii::durable::publish", `{"topic":"${name}","data":${AWKWARD}}`);
    const error = { code: "invocation_failed", message: "NO_RETRY: refused" };
    expect(await raw.serve(name, { error })).toContain(`"data":${AWKWARD}`);
    const about = JSON.stringify(config);
    await expect.poll(() => raw.call("engine::queue::dlq_messages", about)).toContain(`"payload":${AWKWARD}`);
    await raw.call("iii::queue::redrive", about);
    expect(await raw.serve(name)).toContain(`"data":${AWKWARD}`);
  });
}
