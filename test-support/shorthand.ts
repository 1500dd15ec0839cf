/** Calls and handlers in the fewest words, for one client. */
export function shorthand(iii) {
  const call = (function_id, payload) => iii.trigger({ function_id, payload });
  return {
    iii,
    call,
    set: (scope, key, value, more) => call("state::set", { scope, key, value, ...more }),
    get: (scope, key) => call("state::get", { scope, key }),
    publish: (topic, data) => call("iii::durable::publish", { topic, data }),
    /** Gives the receipt id. */
    async enqueue(queue, function_id, payload, options) {
      const action = { type: "enqueue", queue, ...options };
      return (await iii.trigger({ function_id, payload, action })).messageReceiptId;
    },
    /** Registers a function, and gives the list that its payloads are added to. */
    record(id, handler = (..._args) => {}) {
      const payloads = [];
      iii.registerFunction(id, (payload, ...rest) => {
        payloads.push(payload);
        return handler(payload, ...rest);
      });
      return payloads;
    },
    bind: (type, function_id, config, metadata) => iii.registerTrigger({ type, function_id, config, metadata }),
  };
}
