import { randomUUID } from "node:crypto";
import { webSocketDial } from "./connection/websocket-link.ts";
import { invalidArgument, noChannels, noStreams, unsupported } from "./failures.ts";
import type { FunctionHandler } from "./handlers/context.ts";
import type { IIIClient } from "./iii-client.ts";
import { introduction } from "./introduction.ts";
import { checkOptions } from "./option-checks.ts";
import { type InitOptions, settingsOf } from "./options.ts";
import type {
  FunctionRef,
  RegisterFunctionInput,
  RegisterTriggerInput,
  RegisterTriggerTypeInput,
  Trigger,
  TriggerTypeRef,
} from "./registrations/types.ts";
import { type ConnectionEvents, Session } from "./session.ts";
import { type TypedClient, typedClient } from "./typed/typed-client.ts";
import type { Unchecked } from "./unchecked.ts";

/** What `registerWorker` gives: iii's own interface, and the typed layer above it. */
export interface Client extends IIIClient, TypedClient {}

function once(action: () => void): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    action();
  };
}

function addFunction(session: Session, details: RegisterFunctionInput, handler: unknown): FunctionRef {
  const { id } = details;
  const { byId } = session.handlers;
  if (typeof id !== "string" || id.trim() === "") throw invalidArgument("A function's id is required.");
  if (byId.has(id))
    throw invalidArgument(`The function id ${JSON.stringify(id)} is already registered by this client.`);
  if ("url" in Object(handler)) throw unsupported("URL-backed functions", "Register a handler that calls the URL.");
  if (typeof handler !== "function") throw invalidArgument(`The handler of ${JSON.stringify(id)} is not a function.`);
  checkOptions.registerFunction(details);
  const retract = session.announcements.add({ ...details, type: "registerfunction" });
  byId.set(id, handler as FunctionHandler);
  const unregister = once(() => {
    byId.delete(id);
    retract();
  });
  return { id, unregister };
}

function addTrigger(session: Session, trigger: RegisterTriggerInput): Trigger {
  const { type, function_id, config = {}, metadata } = trigger;
  if (typeof type !== "string" || typeof function_id !== "string") {
    throw invalidArgument("Call it as registerTrigger({ type, function_id, config }).");
  }
  checkOptions.registerTrigger(trigger);
  const details = { id: randomUUID(), trigger_type: type, function_id, config, metadata };
  return { unregister: once(session.announcements.add({ type: "registertrigger", ...details })) };
}

/** Connects at once, and again whenever the connection ends. Without an address: `III_URL`, else the local default. */
export function registerWorker(address?: string, options: InitOptions = {}): Client {
  if (address !== undefined && typeof address !== "string") {
    throw invalidArgument("Call it as registerWorker(url, options). The URL may be undefined.");
  }
  checkOptions.registerWorker(options);
  const dial = options.dial ?? webSocketDial(address, options);
  const session = new Session(dial, introduction(options), settingsOf(options));
  const withdrawals = new Map<string, () => void>();

  const withdrawTriggerType = ({ id }: RegisterTriggerTypeInput): void => {
    withdrawals.get(id)?.();
    withdrawals.delete(id);
    session.providedTriggers.handlers.delete(id);
  };

  // Plain functions, so that a program may destructure them.
  const client: IIIClient = {
    registerFunction: (target, handler, details) =>
      addFunction(session, { ...details, ...(typeof target === "object" ? target : { id: target }) }, handler),
    registerTrigger: (trigger) => addTrigger(session, trigger),
    registerTriggerType(details, handler) {
      checkOptions.registerTriggerType(details);
      const { id } = details;
      withdrawTriggerType(details);
      withdrawals.set(id, session.announcements.add({ description: "", ...details, type: "registertriggertype" }));
      session.providedTriggers.handlers.set(id, handler);
      const registerTrigger: TriggerTypeRef["registerTrigger"] = (function_id, config, metadata) =>
        addTrigger(session, { type: id, function_id, config, metadata });
      return {
        id,
        registerTrigger,
        registerFunction(functionId, functionHandler, config, metadata) {
          const added = addFunction(session, { id: functionId }, functionHandler);
          const trigger = registerTrigger(functionId, config, metadata);
          const unregister = (): void => {
            trigger.unregister();
            added.unregister();
          };
          return { id: functionId, unregister };
        },
        unregister: () => withdrawTriggerType(details),
      };
    },
    unregisterTriggerType: withdrawTriggerType,
    trigger: (request) => session.call(request) as Promise<Unchecked>,
    getConnectionState: () => session.connection.state,
    on(name, listener) {
      const guarded = (event: ConnectionEvents[typeof name]): void =>
        void session.reporter.guard(() => listener(event));
      session.events.on(name, guarded);
      return () => void session.events.off(name, guarded);
    },
    shutdown: () => session.shutdown(),
    registerService() {},
    createChannel: () => Promise.reject(noChannels()),
    createStream() {
      throw noStreams();
    },
  };
  return { ...client, ...typedClient(client, session) };
}
