import { LIMITS } from "@iii-ts/core/protocol";

/** Only the one for text needs a grant, since the others call it with their caller's rights. */
function forType(type: "json" | "jsonb"): string {
  return `
  CREATE FUNCTION enqueue(queue text, function_id text, payload ${type}, options ${type} DEFAULT NULL) RETURNS text
  LANGUAGE sql SET search_path FROM CURRENT AS 'SELECT enqueue(queue, function_id, payload::text, options::text)';`;
}

/**
 * Stores a request, and gives the id that its job will have. It decides nothing about the job, and takes no lock that
 * an engine waits for, so the caller's transaction may stay open for any time.
 */
export const ENQUEUE_FUNCTION: string = `
  CREATE FUNCTION enqueue(queue text, function_id text, payload text, options text DEFAULT NULL) RETURNS text
  LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
  DECLARE
    now_ms bigint := floor(extract(epoch FROM clock_timestamp()) * 1000);
    -- A version 7 UUID, as an engine makes.
    own_id text := overlay(lpad(to_hex(now_ms), 12, '0') placing '-' from 9 for 0) || '-7' || substr(gen_random_uuid()::text, 16);
    fields jsonb := coalesce(nullif(options::jsonb, 'null'), '{}');
    job_id jsonb := coalesce(nullif(fields -> 'messageReceiptId', 'null'), to_jsonb(own_id));
    channel text := (SELECT id || '/queue' FROM iii_format WHERE has_queues);
  BEGIN
    IF channel IS NULL THEN
      RAISE 'No engine has kept its queues in this schema. Start one whose iii-queue has the postgres adapter.';
    ELSIF jsonb_typeof(fields) <> 'object' OR fields ?| '{queue,function_id,data}' THEN
      RAISE 'options must be a JSON object such as {"delay_ms": 1000}, without queue, function_id or data.';
    ELSIF octet_length(payload) + coalesce(octet_length(options), 0) > ${LIMITS.messageBytes} THEN
      RAISE 'The job has more than ${LIMITS.messageBytes} bytes. Store its payload elsewhere, and pass a reference.';
    END IF;
    fields := fields || jsonb_build_object('queue', queue, 'function_id', function_id, 'messageReceiptId', job_id);
    INSERT INTO requests (id, enqueued_at, body)
      VALUES (own_id, now_ms, left(fields::text, -1) || ', "data": ' || coalesce(payload::json, 'null')::text || '}');
    PERFORM pg_notify(channel, '["", "request", ""]');
    RETURN job_id #>> '{}';
  END $$;
  REVOKE ALL ON FUNCTION enqueue(text, text, text, text) FROM PUBLIC;
  ${forType("json")}
  ${forType("jsonb")}`;
