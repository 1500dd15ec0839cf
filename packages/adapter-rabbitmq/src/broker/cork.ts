import type { Writable } from "node:stream";
import type { ChannelModel } from "amqplib";

/** amqplib makes a system call per message and has no setting against it. This lets one tick's messages share one. */
export function corkEachTick({ connection }: ChannelModel): void {
  const { stream } = connection as unknown as { stream: Writable };
  const write = stream.write.bind(stream);
  stream.write = (chunk: Buffer): boolean => {
    if (stream.writableCorked === 0) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return write(chunk);
  };
}
