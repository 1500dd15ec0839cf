// What iii's clients sent up to 0.10, and Motia 1.0 still does. A worker may use the same names for its own purposes,
// so each counts as iii's only if no worker has it and the request names a topic.
import type { Engine } from "@iii-ts/core";
import { isJsonObject, type JsonObject, type TriggerDetails, toValue } from "@iii-ts/core/protocol";
import { CALL_ROUTER } from "@iii-ts/core/worker";

function namesTopic(request: unknown): request is JsonObject {
  return isJsonObject(request) && typeof request.topic === "string";
}

/** Gives the function id and the payload to go on with. */
export function currentCall({ functions, services }: Engine, id: string, payload: unknown): [string, unknown] {
  const request = id === "enqueue" && toValue(payload);
  if (!namesTopic(request) || functions.find(id) || services.find(CALL_ROUTER)?.peerFor(id)) return [id, payload];
  // A FIFO subscriber takes all of a topic's messages in order, and so those of each group.
  const { messageGroupId: _, ...message } = request;
  return ["iii::durable::publish", message];
}

/** The config of a type that a worker provides is passed on as it is. */
export function currentTrigger({ triggers }: Engine, trigger: TriggerDetails): TriggerDetails {
  const isOldQueue = trigger.trigger_type === "queue" && !triggers.providerOf("queue") && namesTopic(trigger.config);
  const type = isOldQueue ? "durable:subscriber" : trigger.trigger_type;
  if (!triggers.providerOf(type)?.builtInWorker || !isJsonObject(trigger.config)) return trigger;
  // Motia describes the step in `metadata`, for its own tools.
  const { metadata: _, _condition_path: condition, ...config } = trigger.config;
  if (condition) config.condition_function_id ??= condition;
  return { ...trigger, trigger_type: type, config };
}
