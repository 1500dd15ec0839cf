import type { Engine } from "@iii-ts/core";
import { ignore } from "@iii-ts/core/protocol";
import type { Dial, Link } from "@iii-ts/sdk";
import { Session } from "@iii-ts/session";

/** One client's way to an engine in the same process. Frames take the same path as on a socket, minus the socket. */
export class InProcessLine {
  readonly #engine: Engine;
  readonly #onActivity: () => void;
  #cut: () => void = ignore;
  #isDown = false;

  constructor(engine: Engine, onActivity: () => void) {
    this.#engine = engine;
    this.#onActivity = onActivity;
  }

  /** Ends the connection as a crash would, and refuses every later one. */
  cutForGood(): void {
    this.#isDown = true;
    this.#cut();
  }

  readonly dial: Dial = (events): Link => {
    let session: Session | undefined;
    let isOpen = true;
    const later = (step: () => void): void => {
      this.#onActivity();
      setImmediate(step);
    };
    const end = (isClean: boolean): void => {
      if (!isOpen) return;
      isOpen = false;
      later(() => {
        session?.closed(isClean);
        events.closed({ cause: "the test engine closed the connection" });
      });
    };
    const terminate = (): void => end(false);
    const sendTo =
      (receive: (frame: string) => void) =>
      (frame: string): void => {
        if (isOpen) later(() => receive(frame));
      };
    this.#cut = terminate;
    later(() => {
      if (this.#isDown || !isOpen) return terminate();
      const ping = (): void => later(() => session?.heard());
      const send = sendTo((frame) => events.received(frame));
      session = new Session(this.#engine, { unsentBytes: 0, send, ping, terminate, pause: ignore, resume: ignore });
      events.opened();
    });
    return {
      unsentBytes: 0,
      send: sendTo((frame) => session?.receive(frame)),
      close: (isCrash) => end(!isCrash),
      terminate,
    };
  };
}
