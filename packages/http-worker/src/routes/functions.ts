import { type Engine, EngineError } from "@iii-ts/core";
import { noFields, parseRequest } from "@iii-ts/core/worker";
import { NAME } from "../config.ts";
import { keyOf, routeAddress } from "./route.ts";
import type { RouteTable } from "./route-table.ts";
import type { StoredRoutes } from "./stored-routes.ts";

/** What an operator can ask and do about routes. */
export function registerRouteFunctions(engine: Engine, table: RouteTable, stored: StoredRoutes): void {
  async function list(payload: unknown): Promise<unknown> {
    parseRequest(noFields, payload);
    await stored.sync();
    const known = [...table.known.values()].sort((a, b) => (a.route.key < b.route.key ? -1 : 1));
    const routes = known.map(({ route: { method, path, function_id, queue }, isHeld }) => ({
      http_method: method,
      api_path: path,
      function_id,
      queue,
      held: isHeld,
    }));
    return { routes };
  }

  async function retire(payload: unknown): Promise<unknown> {
    const key = keyOf(parseRequest(routeAddress, payload));
    await stored.sync();
    const known = table.known.get(key);
    if (!known) throw new EngineError("NOT_FOUND", "There is no such route. engine::http::routes lists them.");
    if (known.isHeld) throw new EngineError("ROUTE_HELD", "A worker holds this route. Remove it from that worker.");
    await stored.retire(key);
    return { retired: true };
  }

  engine.registerFunction("engine::http::routes", list, { worker: NAME, description: "Lists the HTTP routes" });
  engine.registerFunction("engine::http::retire", retire, {
    worker: NAME,
    description: "Removes a stored HTTP route that no worker holds",
  });
}
