import { deferred, settlesWithin } from "@iii-ts/core/protocol";
import { type IIIClient, InvocationError, registerWorker } from "@iii-ts/sdk";
import { Failure } from "../failure.ts";
import { type Connection, type ConnectionOptions, resolveConnection } from "./connection-options.ts";

export type Call = (functionId: string, payload: unknown) => Promise<unknown>;

function bareMessage({ code, message }: InvocationError): string {
  return message.slice(`${code}: `.length);
}

/** Unlike a worker, a command gives up after one attempt. */
async function connect({ url, token, timeoutMs }: Connection): Promise<IIIClient> {
  const connected = deferred();
  const client = registerWorker(url, {
    token,
    workerName: "iii-cli",
    invocationTimeoutMs: timeoutMs,
    shutdownTimeoutMs: 0,
    reconnectionConfig: { maxRetries: 0 },
    onError: (error) => connected.reject(new Failure(bareMessage(error).replace(" This client keeps trying.", ""))),
  });
  client.on("connected", () => connected.resolve());
  try {
    if (!(await settlesWithin(connected.promise, timeoutMs))) {
      throw new Failure(`No engine answered at ${new URL(url).origin} within ${timeoutMs} ms. Nothing was sent.`);
    }
    await connected.promise;
    return client;
  } catch (error) {
    await client.shutdown();
    throw error;
  }
}

/** Connects to a running engine for the length of `work`. A call that fails is shown in iii's format. */
export async function withEngine<T>(
  options: ConnectionOptions,
  work: (call: Call, client: IIIClient) => Promise<T>,
): Promise<T> {
  const client = await connect(resolveConnection(options, process.env));
  try {
    return await work((function_id, payload) => client.trigger({ function_id, payload }), client);
  } catch (error) {
    if (!(error instanceof InvocationError)) throw error;
    const { code, reason, stacktrace } = error;
    throw new Failure(JSON.stringify({ code, message: bareMessage(error), reason, stacktrace }, null, 2));
  } finally {
    await client.shutdown();
  }
}
