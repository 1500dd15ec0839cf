// Serves the orders and documents examples. Their outside services are at SERVICES_URL, and outlive this process.
import { registerWorker } from "@iii-ts/sdk";
import { serveDocuments } from "../../examples/documents/dist/documents.js";
import { serveOrders } from "../../examples/orders/dist/orders.js";

const remote =
  (name) =>
  async (...args) => {
    const response = await fetch(`${process.env.SERVICES_URL}/${name}`, { method: "POST", body: JSON.stringify(args) });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()).result;
  };
const service = (name, methods) => Object.fromEntries(methods.map((method) => [method, remote(`${name}.${method}`)]));

const iii = registerWorker(process.env.III_URL, { reconnectionConfig: { initialDelayMs: 20, maxDelayMs: 100 } });
serveOrders(iii, {
  payments: service("payments", ["open", "charge", "cancel"]),
  carrier: service("carrier", ["book", "ship", "cancel"]),
});
serveDocuments(iii, remote("embeddings.embed"));
