import { deferred, settlesWithin } from "@iii-ts/protocol";
import { type IIIClient, InvocationError, registerWorker } from "@iii-ts/sdk";
import { Failure } from "../failure.ts";
import { failureOfCall } from "./call-failure.ts";
import { type ConnectionOptions, resolveConnection } from "./connection-options.ts";

export type Call = <Result = unknown>(functionId: string, payload: unknown) => Promise<Result>;

/**
 * Connects to a running engine for the length of `work`. Unlike a worker, a command gives up after one attempt at each.
 * `broken` rejects when the connection ends or a registration is refused, for work that is not waiting on a call.
 */
export async function withEngine<T>(
  options: ConnectionOptions,
  work: (call: Call, client: IIIClient, broken: Promise<void>) => Promise<T>,
): Promise<T> {
  const { urls, token, timeoutMs } = resolveConnection(options, process.env);
  const origin = urls.map((url) => new URL(url).origin).join(" or ");
  const [connected, broken] = [deferred(), deferred()];
  const client = registerWorker(urls, {
    token,
    workerName: "iii-cli",
    invocationTimeoutMs: timeoutMs,
    shutdownTimeoutMs: 0,
    reconnectionConfig: { maxRetries: 0 },
    onError: broken.reject,
  });
  client.on("connected", () => connected.resolve());
  client.on("disconnected", () => {
    broken.reject(new Failure(`The engine at ${origin} went away.`, "unreachable"));
    // Unless another engine has taken over, this fails the calls that would wait for one.
    if (client.getConnectionState() !== "connected") void client.shutdown();
  });
  const call: Call = async (function_id, payload) => {
    if (client.getConnectionState() !== "connected") await broken.promise;
    return client.trigger({ function_id, payload });
  };
  try {
    const opened = Promise.race([connected.promise, broken.promise]);
    if (!(await settlesWithin(opened, timeoutMs))) {
      throw new Failure(`No engine answered at ${origin} within ${timeoutMs} ms. Nothing was sent.`, "unreachable");
    }
    await opened;
    return await work(call, client, broken.promise);
  } catch (error) {
    throw error instanceof InvocationError ? failureOfCall(error) : error;
  } finally {
    await client.shutdown();
  }
}
