import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { encodeValue } from "./stored-value.ts";

class Money {
  #cents = 5;
  get cents() {
    return this.#cents;
  }
}

test.each([
  [new Set([1]), "an instance of Set"],
  [new Map([["a", 1]]), "an instance of Map"],
  [new WeakMap(), "an instance of WeakMap"],
  [Object.assign(new TypeError("boom"), { code: "E" }), "an instance of TypeError"],
  [/a/, "an instance of RegExp"],
  [Promise.resolve(1), "an instance of Promise"],
  [new Uint8Array(2), "an instance of Uint8Array"],
  [new ArrayBuffer(2), "an instance of ArrayBuffer"],
  [new URLSearchParams("a=1"), "an instance of URLSearchParams"],
  [new Blob(["a"]), "an instance of Blob"],
  [new Map().keys(), "an instance of"],
  [new Money(), "an instance of Money"],
  [runInNewContext("new Set([1])"), "an instance of Set"],
  [() => 1, "a function"],
  [Symbol("a"), "a symbol"],
  [undefined, "undefined"],
  [new Date("31/12/2031"), "an Invalid Date"],
  [Number.NaN, "NaN"],
  [Object(Number.NaN), "NaN"],
  [{ toJSON: () => new Set() }, "an instance of Set"],
])("what JSON would lose is refused with its path: %#", (lost, words) => {
  expect(() => encodeValue({ order: { items: [1, lost] } }, 1000)).toThrow(`at order.items.1 is ${words}`);
});

test("what JSON carries whole is accepted", () => {
  class Point {
    x = 1;
    length() {}
  }
  function Legacy() {
    this.a = 1;
  }
  Legacy.prototype.method = () => {};
  const value = {
    absent: undefined,
    date: new Date(0),
    url: new URL("http://localhost/"),
    bytes: Buffer.from("a"),
    nothing: { toJSON: () => null },
    instances: [new Point(), new Legacy(), new (class {})(), Object("text")],
    bare: Object.create(null),
    foreign: runInNewContext("({ list: [{}] })"),
  };
  expect(encodeValue(value, 1000)).toBe(JSON.stringify(value));
});
