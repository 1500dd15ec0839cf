import { type Engine, EngineError, type JsonObject, z } from "@iii-ts/core";
import { abridge, toErrorBody } from "@iii-ts/core/protocol";
import { JOB_KEEPER, type JobOffer, LEFT_BY_WORKER, parseFrame } from "@iii-ts/core/worker";
import type { RemotePeer } from "./remote-peer.ts";

const invocation = z.object({ invocation_id: z.string().min(1).max(64) });
const offerFrame = z.object({
  ticket: z.string().max(8192),
  job_id: z.string().max(1024),
  elapsed_ms: z.number().min(0),
});

/** Answers `takeup` with `takenup`. It throws only for a frame that names no invocation. */
export function takeUpJob(engine: Engine, peer: RemotePeer, frame: JsonObject): void {
  const { invocation_id } = parseFrame(invocation, frame);
  let isExpected = false;
  const expect: JobOffer["expect"] = (onLostResult) => {
    const call = peer.expect(invocation_id, onLostResult);
    isExpected = true;
    return call;
  };
  const takeUp = async (): Promise<void> => {
    const { ticket, job_id: jobId, elapsed_ms: elapsedMs } = parseFrame(offerFrame, frame);
    const keeper = engine.services.find(JOB_KEEPER);
    if (!keeper) throw new EngineError("UNSUPPORTED", "This engine runs no jobs, so it cannot take one up.");
    const accept = (next: string): void => peer.send({ type: "takenup", invocation_id, ticket: next });
    await keeper.takeUp({ peer, ticket, jobId, elapsedMs, expect, accept });
  };
  takeUp().catch((error: unknown) => {
    if (isExpected) peer.takeCall(invocation_id);
    peer.send({ type: "takenup", invocation_id, error: abridge(toErrorBody(error)) });
  });
}

export function leaveJob(peer: RemotePeer, frame: JsonObject): void {
  peer.takeCall(parseFrame(invocation, frame).invocation_id)?.reject(LEFT_BY_WORKER);
}

export async function confirmResults(engine: Engine, peer: RemotePeer): Promise<void> {
  await engine.services.find(JOB_KEEPER)?.whenStored(peer);
  peer.send({ type: "confirmed" });
}
