import { BlockList, isIP, isIPv6 } from "node:net";

const loopback = new BlockList();
loopback.addSubnet("127.0.0.0", 8);
loopback.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  if (!isIP(host)) return host.toLowerCase() === "localhost";
  return loopback.check(host, isIPv6(host) ? "ipv6" : "ipv4");
}

/** As a host is written in a URL. */
export function bracketed(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

/** The name or address in `host[:port]`, in its one canonical spelling. `undefined` if the text is anything else. */
export function hostnameOf(authority: string): string | undefined {
  const url = `http://${bracketed(authority.replace(/^::ffff:(?=\d+\.)/, ""))}`;
  if (/[/\\@?#*\s]/.test(authority) || !URL.canParse(url)) return undefined;
  return new URL(url).hostname.replace(/^\[|\]$/g, "");
}

/** `scheme://host[:port]` as a browser sends it. `undefined` if the text is anything else. */
export function originOf(text: string): string | undefined {
  if (!/^[a-z][a-z\d+.-]*:\/\/[^/\\@?#*\s]+\/?$/i.test(text) || !URL.canParse(text)) return undefined;
  const { protocol, host } = new URL(text);
  return `${protocol}//${host}`;
}
