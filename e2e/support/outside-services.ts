import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** Serves `POST /service.method` from `services` until the test ends. The body is the list of arguments. */
export async function serveOverHttp(services) {
  let trap;
  const server = createServer(async (request, response) => {
    const name = request.url.slice(1);
    const [service, method] = name.split(".");
    try {
      const result = await services[service][method](...(await json(request)));
      if (trap?.name === name && --trap.left === 0) await new Promise(trap.spring);
      response.end(JSON.stringify({ result }));
    } catch (error) {
      response.writeHead(502).end(error.message);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Resolves once the `nth` call from now has had its effect, with the function that lets it answer. */
    hold: (name, nth) => new Promise((spring) => (trap = { name, left: nth, spring })),
  };
}
