import { expect, test } from "vitest";
import { parseEngineUrls } from "./engine-urls.ts";

const parse = (given) => parseEngineUrls(given, (problem) => new Error(problem)).map(({ href }) => href);

test.each([
  ["ws://a:1,ws://b:2", ["ws://a:1/", "ws://b:2/"]],
  [" ws://a:1 , WSS://b/iii ", ["ws://a:1/", "wss://b/iii"]],
  ["ws://a?token=x,y,ws://b?token=x,", ["ws://a/?token=x,y", "ws://b/?token=x,"]],
  ["ws://user:x,y@a/v1,v2", ["ws://user:x,y@a/v1,v2"]],
  [["ws://a?token=x,ws://y"], ["ws://a/?token=x,ws://y"]],
])("%j lists %j", (given, urls) => {
  expect(parse(given)).toEqual(urls);
});

test.each([
  ["ws://hush,b"],
  ["ws://hush:1,b:2"],
  ["ws://hush:1,"],
  [",ws://hush"],
  ["ws://hush:1,,ws://b"],
  ["ws://hush;ws://b"],
  ["ws://hush/ ws://b"],
  ["ws://hush/,tcp://b"],
  ["ws://a,ws://b?token=hush#1"],
  [[]],
  [["ws://hush", undefined]],
])("%j is refused, and not repeated", (given) => {
  expect(() => parse(given)).toThrow(/^Expected a URL such as (?!.*hush)/);
});
