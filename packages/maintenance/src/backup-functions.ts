import { type Engine, EngineError, type FunctionHandler, z } from "@iii-ts/core";
import { ignore, MIB } from "@iii-ts/core/protocol";
import { noFields, optional, parseRequest, sharedService } from "@iii-ts/core/worker";
import { type Backup, takeBackup } from "./backup.ts";

const beginRequest = z.object({ files_only: optional(z.boolean()) });
const readRequest = z.object({ file: z.int().min(0), offset: z.int().min(0), length: z.int().min(1).max(MIB) });

/**
 * Lets a client fetch a backup over its connection, so it names no path and may be on any machine.
 * There is one backup at a time, and it ends with the connection that began it.
 */
export const serveBackups: (engine: Engine) => object = sharedService("backups", (engine) => {
  let current: { callerId: string; backup: Promise<Backup> } | undefined;

  const end = async (callerId: string): Promise<void> => {
    const ending = current;
    if (ending?.callerId !== callerId) return;
    await ending.backup.then((backup) => backup.release(), ignore);
    if (current === ending) current = undefined;
  };
  engine.workerEvents.add((event, workerId) => {
    if (event === "worker_disconnected") void end(workerId);
  });

  const register = (name: string, description: string, handler: FunctionHandler): unknown =>
    engine.registerFunction(`engine::backup::${name}`, handler, { description });

  register("begin", "Copy the engine's files as they are now", async (payload, { caller }) => {
    const { files_only: filesOnly = false } = parseRequest(beginRequest, payload);
    if (engine.lifecycle.phase !== "serving") {
      throw new EngineError("NOT_APPLIED", "The engine is starting or stopping. Try again in a moment.");
    }
    if (current) throw new EngineError("BACKUP_RUNNING", "Another backup is under way. Try again when it has ended.");
    current = { callerId: caller.id, backup: takeBackup(engine.backends, filesOnly) };
    try {
      return (await current.backup).contents;
    } catch (error) {
      await end(caller.id);
      throw error;
    }
  });

  register("read", "Read part of a copied file, in base64", async (payload, { caller }) => {
    const { file, offset, length } = parseRequest(readRequest, payload);
    if (current?.callerId !== caller.id) {
      throw new EngineError("NO_BACKUP", "This connection has no backup. Call engine::backup::begin first.");
    }
    return (await (await current.backup).read(file, offset, length)).toString("base64");
  });

  register("end", "Free the copies", (payload, { caller }) => {
    parseRequest(noFields, payload);
    return end(caller.id);
  });
  return {};
});
