import { ignore, parseJson, stringifyJson } from "@iii-ts/core/protocol";
import { Session } from "@iii-ts/session";

/** A worker that a test drives frame by frame, to do what no SDK would. It never answers a ping. */
export function rawWorker(engine) {
  const received = [];
  const session = new Session(engine, {
    remoteAddress: undefined,
    unsentBytes: 0,
    send: (frame) => received.push(parseJson(frame)),
    terminate: () => session.closed(false),
    ...{ pause: ignore, resume: ignore, ping: ignore },
  });
  return {
    session,
    send: (frame) => session.receive(typeof frame === "string" ? frame : stringifyJson(frame)),
    framesOf: (wanted) => received.filter(({ type }) => type === wanted),
  };
}
