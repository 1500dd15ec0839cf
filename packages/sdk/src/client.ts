import { randomUUID } from "node:crypto";
import { CREATE_CHANNEL_FUNCTION } from "@iii-ts/protocol";
import { channelOf } from "./channels/channels.ts";
import { ClientCore, type ConnectionEvents } from "./client-core.ts";
import { webSocketDials } from "./connection/websocket-link.ts";
import { invalidArgument, unsupported } from "./failures.ts";
import type { FunctionHandler } from "./handlers/context.ts";
import type { IIIClient } from "./iii-client.ts";
import { introduction } from "./introduction.ts";
import { checkOptions } from "./option-checks.ts";
import { type InitOptions, settingsOf } from "./options.ts";
import { together } from "./registrations/announcements.ts";
import type {
  FunctionRef,
  RegisterFunctionInput,
  RegisterTriggerInput,
  RegisterTriggerTypeInput,
  Trigger,
  TriggerTypeRef,
} from "./registrations/types.ts";
import { type TypedClient, typedClient } from "./typed/typed-client.ts";
import type { Unchecked } from "./unchecked.ts";
import { type WorkflowClient, workflowClient } from "./workflows/client.ts";

/** What `registerWorker` gives: iii's own interface, and the typed layer above it. */
export interface Client extends IIIClient, Omit<TypedClient, "handle">, WorkflowClient {}

function once(action: () => void): () => void {
  let isDone = false;
  return () => {
    if (isDone) return;
    isDone = true;
    action();
  };
}

function addFunction(core: ClientCore, details: RegisterFunctionInput, handler: unknown): FunctionRef {
  const { id } = details;
  const { byId } = core.handlers;
  if (typeof id !== "string" || id.trim() === "") throw invalidArgument("A function's id is required.");
  if (byId.has(id))
    throw invalidArgument(`The function id ${JSON.stringify(id)} is already registered by this client.`);
  if ("url" in Object(handler)) throw unsupported("URL-backed functions", "Register a handler that calls the URL.");
  if (typeof handler !== "function") throw invalidArgument(`The handler of ${JSON.stringify(id)} is not a function.`);
  checkOptions.registerFunction(details);
  const retract = core.announcements.add({ ...details, type: "registerfunction" });
  byId.set(id, handler as FunctionHandler);
  const unregister = once(() => {
    byId.delete(id);
    retract();
  });
  return { id, unregister };
}

function addTrigger(core: ClientCore, trigger: RegisterTriggerInput): Trigger {
  const { type, function_id, config = {}, metadata } = trigger;
  if (typeof type !== "string" || typeof function_id !== "string") {
    throw invalidArgument("Call it as registerTrigger({ type, function_id, config }).");
  }
  checkOptions.registerTrigger(trigger);
  const details = { id: randomUUID(), trigger_type: type, function_id, config, metadata };
  return { unregister: once(core.announcements.add({ type: "registertrigger", ...details })) };
}

/**
 * Connects at once, and again whenever the connection ends. Several engines are given as a list, or with commas between
 * them. Without an address: `III_URL`, else the local default.
 */
export function registerWorker(address?: string | readonly string[], options: InitOptions = {}): Client {
  if (address !== undefined && typeof address !== "string" && !Array.isArray(address)) {
    throw invalidArgument("Call it as registerWorker(url, options). The URL may be a list of URLs, or undefined.");
  }
  checkOptions.registerWorker(options);
  const dials = options.dial ? [options.dial] : webSocketDials(address, options);
  const core = new ClientCore(dials, introduction(options), settingsOf(options));
  const withdrawals = new Map<string, () => void>();

  const withdrawTriggerType = ({ id }: RegisterTriggerTypeInput): void => {
    withdrawals.get(id)?.();
    withdrawals.delete(id);
    core.providedTriggers.handlers.delete(id);
  };

  // Plain functions, so that a program may destructure them.
  const client: IIIClient = {
    registerFunction: (target, handler, details) =>
      addFunction(core, { ...details, ...(typeof target === "object" ? target : { id: target }) }, handler),
    registerTrigger: (trigger) => addTrigger(core, trigger),
    registerTriggerType(details, handler) {
      checkOptions.registerTriggerType(details);
      const { id } = details;
      withdrawTriggerType(details);
      withdrawals.set(id, core.announcements.add({ description: "", ...details, type: "registertriggertype" }));
      core.providedTriggers.handlers.set(id, handler);
      const registerTrigger: TriggerTypeRef["registerTrigger"] = (function_id, config, metadata) =>
        addTrigger(core, { type: id, function_id, config, metadata });
      return {
        id,
        registerTrigger,
        registerFunction(functionId, functionHandler, config, metadata) {
          const added = addFunction(core, { id: functionId }, functionHandler);
          return { id: functionId, ...together(registerTrigger(functionId, config, metadata), added) };
        },
        unregister: () => withdrawTriggerType(details),
      };
    },
    unregisterTriggerType: withdrawTriggerType,
    trigger: (request) => core.call(request) as Promise<Unchecked>,
    getConnectionState: () => core.connections.state,
    on(name, listener) {
      const guarded = (event: ConnectionEvents[typeof name]): void => void core.reporter.guard(() => listener(event));
      core.events.on(name, guarded);
      return () => void core.events.off(name, guarded);
    },
    shutdown: () => core.shutdown(),
    registerService() {},
    async createChannel(buffer_size) {
      const ends = await core.call({ function_id: CREATE_CHANNEL_FUNCTION, payload: { buffer_size } });
      return channelOf(core.channelHost(), ends as Parameters<typeof channelOf>[1]);
    },
    createStream(name, stream) {
      for (const method of ["get", "set", "update", "delete", "list", "listGroups"] as const) {
        const id = `stream::${method === "listGroups" ? "list_groups" : method}(${name})`;
        if (method !== "update" || stream.update) addFunction(core, { id }, stream[method]?.bind(stream));
      }
    },
  };
  const typed = { ...client, ...typedClient(client, core) };
  return { ...typed, ...workflowClient(typed, core, options.workflows) };
}
