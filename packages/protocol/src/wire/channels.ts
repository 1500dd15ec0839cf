export const CREATE_CHANNEL_FUNCTION = "engine::channels::create";

/** An end connects to the engine's URL with this after it, and then `<id>?key=<key>&dir=<direction>`. */
export const CHANNEL_PATH = "/ws/channels/";

/** Not in iii. It takes the place of `key` in the query, which proxies would log. */
export const CHANNEL_KEY_HEADER = "iii-channel-key";

/** Opens one end of a channel, once. It can be sent in any call. */
export interface ChannelRef {
  channel_id: string;
  access_key: string;
  direction: "read" | "write";
}
