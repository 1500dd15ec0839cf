import { acknowledgementOf, groupsOf, startsOf } from "./operations.ts";
import { type Evidence, type Violation, violation } from "./violation.ts";

/** A plain call runs at most once and gives its own result, and those of one caller reach a worker in order. */
export function* checkCalls({ operations }: Evidence): Iterable<Violation> {
  for (const calls of groupsOf(operations, "call").values()) {
    const latestOfBurst = new Map<string, { id: string; line: number }>();
    for (const call of calls) {
      const [first, second] = startsOf(call);
      const reply = acknowledgementOf(call);
      if (second) yield violation("doubled", "a plain call ran twice", call.id);
      if (reply && reply.value !== call.id) yield violation("wrong-result", "a call got another's result", call.id);
      if (!first) continue;
      const ahead = latestOfBurst.get(call.burst);
      // A call with an unknown outcome may still be on its way through an engine that its caller has left.
      if (ahead && ahead.line > first.line) {
        yield violation("out-of-order", "a call overtook an earlier one", ahead.id, call.id);
      }
      if (reply) latestOfBurst.set(call.burst, first);
    }
  }
}
