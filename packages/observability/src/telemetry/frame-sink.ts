import { createHash } from "node:crypto";
import type { Duplex } from "node:stream";

// ws holds a whole message before it emits it, which would let anyone without a token fill the engine's memory.
// This is the little of RFC 6455 that it takes to keep a client content while keeping none of what it sends.

const HANDSHAKE_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const FINAL = 0x80;
const CLOSE = 0x8;
const PING = 0x9;
const PONG = 0xa;
const MASK_BYTES = 4;
const LONGEST_CONTROL_PAYLOAD = 125;

interface FrameHeader {
  opcode: number;
  headerBytes: number;
  payloadBytes: number;
}

/** `undefined` until `bytes` holds the whole header. A client's frames are always masked. */
function readHeader(bytes: Buffer): FrameHeader | undefined {
  if (bytes.length < 2) return undefined;
  const shortLength = bytes.readUInt8(1) & 0x7f;
  const lengthBytes = { 126: 2, 127: 8 }[shortLength] ?? 0;
  const headerBytes = 2 + lengthBytes + MASK_BYTES;
  if (bytes.length < headerBytes) return undefined;
  const longLength = bytes.subarray(2, 2 + lengthBytes).reduce((sum, byte) => sum * 256 + byte, 0);
  return { opcode: bytes.readUInt8(0) & 0xf, headerBytes, payloadBytes: lengthBytes ? longLength : shortLength };
}

function controlFrame(opcode: number, payload: Uint8Array): Buffer {
  return Buffer.from([FINAL | opcode, payload.length, ...payload]);
}

function answer(stream: Duplex, frame: Buffer, { opcode, headerBytes, payloadBytes }: FrameHeader): void {
  const payload = frame
    .subarray(headerBytes, headerBytes + payloadBytes)
    .map((byte, index) => byte ^ frame.readUInt8(headerBytes - MASK_BYTES + (index % MASK_BYTES)));
  if (opcode === CLOSE) stream.end(controlFrame(CLOSE, payload), () => stream.destroy());
  else if (opcode === PING && !stream.writableNeedDrain) stream.write(controlFrame(PONG, payload));
}

/** Completes a WebSocket upgrade, answers pings and the close, and skips all data in constant memory. */
export function acceptAndDiscard(stream: Duplex, key: string, head: Buffer): void {
  const accept = createHash("sha1").update(`${key}${HANDSHAKE_GUID}`).digest("base64");
  stream.write(
    `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );

  let partialFrame = Buffer.alloc(0);
  let bytesToSkip = 0;
  const read = (chunk: Buffer): void => {
    let bytes = partialFrame.length > 0 ? Buffer.concat([partialFrame, chunk]) : chunk;
    while (stream.writable) {
      const skipped = Math.min(bytesToSkip, bytes.length);
      bytesToSkip -= skipped;
      bytes = bytes.subarray(skipped);
      const header = readHeader(bytes);
      const frameBytes = header ? header.headerBytes + header.payloadBytes : Number.POSITIVE_INFINITY;
      const isControl = header && header.opcode >= CLOSE && header.payloadBytes <= LONGEST_CONTROL_PAYLOAD;
      if (!header || (isControl && bytes.length < frameBytes)) {
        partialFrame = Buffer.from(bytes);
        return;
      }
      if (isControl) answer(stream, bytes, header);
      bytesToSkip = frameBytes;
    }
  };
  read(head);
  stream.on("data", read).on("end", () => stream.destroy());
}
