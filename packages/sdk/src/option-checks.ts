import { type Duration, optionsCheck } from "@iii-ts/protocol";
import type { TriggerRequest } from "./calls/request.ts";
import { invalidArgument } from "./failures.ts";
import type { IIIReconnectionConfig, InitOptions } from "./options.ts";
import type { RegisterFunctionInput, RegisterTriggerInput, RegisterTriggerTypeInput } from "./registrations/types.ts";

// The options that each call takes. Any other would be dropped here, before the engine could refuse it.

export function only<Options>(
  call: string,
  names: Record<keyof Options, true>,
): (options: Options | undefined) => void {
  return optionsCheck(call, names, invalidArgument);
}

export const checkOptions = {
  registerWorker: only<InitOptions>("registerWorker", {
    workerName: true,
    workerDescription: true,
    token: true,
    headers: true,
    invocationTimeoutMs: true,
    shutdownTimeoutMs: true,
    offlineBufferBytes: true,
    reconnectionConfig: true,
    onError: true,
    dial: true,
    workflows: true,
    otel: true,
    telemetry: true,
    enableMetricsReporting: true,
  }),
  reconnectionConfig: only<Partial<IIIReconnectionConfig<Duration>>>("reconnectionConfig", {
    initialDelayMs: true,
    maxDelayMs: true,
    backoffMultiplier: true,
    jitterFactor: true,
    maxRetries: true,
  }),
  registerFunction: only<RegisterFunctionInput>("registerFunction", {
    id: true,
    description: true,
    request_format: true,
    response_format: true,
    metadata: true,
  }),
  registerTrigger: only<RegisterTriggerInput>("registerTrigger", {
    type: true,
    function_id: true,
    config: true,
    metadata: true,
  }),
  registerTriggerType: only<RegisterTriggerTypeInput>("registerTriggerType", {
    id: true,
    description: true,
    trigger_request_format: true,
    call_request_format: true,
  }),
  trigger: only<TriggerRequest>("trigger", {
    function_id: true,
    payload: true,
    action: true,
    timeoutMs: true,
    metadata: true,
    traceparent: true,
    tracestate: true,
    baggage: true,
  }),
};
