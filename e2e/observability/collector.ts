import { once } from "node:events";
import * as http from "node:http";
import * as http2 from "node:http2";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const EMPTY_GRPC_MESSAGE = Buffer.alloc(5);

function spansIn({ body }) {
  return JSON.parse(body).resourceSpans.flatMap(({ resource, scopeSpans }) => {
    const service = resource.attributes.find(({ key }) => key === "service.name").value.stringValue;
    return scopeSpans.flatMap(({ spans }) => spans.map((span) => ({ ...span, service })));
  });
}

/** An OTLP receiver on loopback that ends with the test. With `isMute` it never answers. */
export async function startCollector({ protocol = "http/json", isMute = false } = {}) {
  const requests = [];
  const isGrpc = protocol === "grpc";
  const server = (isGrpc ? http2 : http).createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (body) requests.push({ path: request.url, headers: request.headers, body });
    if (isMute) return;
    if (!isGrpc) return response.end();
    response.setHeader("content-type", "application/grpc");
    response.addTrailers({ "grpc-status": "0" });
    response.end(EMPTY_GRPC_MESSAGE);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const spans = () => requests.flatMap(spansIn);
  return {
    requests,
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    },
    /** For `http/json`, as is `ancestry`. */
    spans,
    /** The names from the root of a trace down to the span named `name`. A parent that has not come is `undefined`. */
    ancestry(name) {
      const all = spans();
      const line = [all.find((span) => span.name === name)];
      while (line[0]?.parentSpanId) {
        const { parentSpanId, traceId } = line[0];
        line.unshift(all.find((span) => span.spanId === parentSpanId && span.traceId === traceId));
      }
      return line.map((span) => span?.name);
    },
  };
}
