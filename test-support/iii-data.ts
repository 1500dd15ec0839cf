// Data as the original iii stores it.

/** One JSON text as a file of iii's: a string of rkyv 0.8. */
export function indexBytes(json) {
  const text = Buffer.from(json);
  if (text.length <= 8) return Buffer.concat([text, Buffer.alloc(8 - text.length, 0xff)]);
  const padded = Math.ceil(text.length / 4) * 4;
  const file = Buffer.concat([text], padded + 8);
  file.writeUInt32LE((text.length % 64) + 128 + 256 * Math.floor(text.length / 64), padded);
  file.writeInt32LE(-padded, padded + 4);
  return file;
}

/** The files of a folder, by path. Each index is JSON text, or a value. */
export function iiiFiles(folder, indexes) {
  const encoded = (name) =>
    encodeURIComponent(name).replaceAll(/[!'()*~]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
  return Object.fromEntries(
    Object.entries(indexes).map(([name, content]) => [
      `${folder}/${encoded(name)}.bin`,
      indexBytes(typeof content === "string" ? content : JSON.stringify(content)),
    ]),
  );
}

/** The indexes of iii's queues. Each has lists of jobs, oldest first. A job's `data` is JSON text. */
export function queueIndexes(queues) {
  const [indexes, lists, delays] = [{}, {}, {}];
  for (const [queue, { waiting = [], active = [], delayed = [], dead = [], unlisted = [] }] of Object.entries(queues)) {
    const textOf = ({ data = "null", ...job }) => {
      const unset = { process_at: null, group_id: null, traceparent: null, baggage: null, function_id: null };
      const usual = { queue, attempts_made: 0, max_attempts: 3, backoff_delay_ms: 1000, created_at: 1_700_000_000_000 };
      return `{"data":${data},${JSON.stringify({ ...unset, message_id: null, ...usual, ...job }).slice(1)}`;
    };
    for (const job of [...waiting, ...active, ...delayed, ...unlisted])
      indexes[`queue:${queue}:jobs:${job.id}`] = `{"":${textOf(job)}}`;
    const letterOf = (job) => `{"job":${textOf(job)},"error":"It broke","failed_at":1700000009000}`;
    lists[`queue:${queue}:waiting`] = waiting.map(({ id }) => id).reverse();
    lists[`queue:${queue}:active`] = active.map(({ id }) => id);
    lists[`queue:${queue}:dlq`] = dead.map(letterOf).reverse();
    delays[`queue:${queue}:delayed`] = Object.fromEntries(delayed.map(({ id, process_at }) => [process_at, [id]]));
  }
  return { ...indexes, _queue_lists: lists, _queue_sorted_sets: delays };
}
