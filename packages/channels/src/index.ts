export { Channels, channelsOf, type Offer } from "./channels.ts";
export { type Ends, FRAME_BYTES, type Frame, type Frames } from "./frames.ts";
export { ChannelSockets } from "./sockets.ts";
