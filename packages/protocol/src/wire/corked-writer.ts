/** Few enough that the reader starts on a burst while the writer is still producing it. */
const FRAMES_PER_WRITE = 32;

/** Wraps a WebSocket's `send` so that the frames of one tick share system calls on its TCP `stream`. */
export function corkedWriter(
  stream: { cork(): void; uncork(): void },
  send: (frame: string) => void,
): (frame: string) => void {
  let corkedFrames = 0;
  const flush = (): void => {
    corkedFrames = 0;
    stream.uncork();
  };
  return (frame) => {
    if (corkedFrames === 0) {
      stream.cork();
      process.nextTick(flush);
    } else if (corkedFrames % FRAMES_PER_WRITE === 0) {
      stream.uncork();
      stream.cork();
    }
    corkedFrames++;
    send(frame);
  };
}
