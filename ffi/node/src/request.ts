// Turns JavaScript's values into the library's JSON and data.

import { fileURLToPath } from "node:url";
import { types } from "node:util";

import { InvalidError } from "./errors.js";
import type { Content, Item, Sampled } from "./types.js";

/** The fields of a call, and the bytes that go with them. */
export type Request = [fields: object, data?: Uint8Array];

// By the name of the array. The platforms that Cortext builds for are little-endian.
const encodings = new Map([
  ["Float32Array", "f32le"],
  ["Float64Array", "f64le"],
  ["Int16Array", "s16le"],
  ["Int32Array", "s32le"],
]);

/** Returns a call's options. It refuses those of which spreading would keep nothing, and so lose the scope. */
export function plain<T extends object>(options: T): T {
  const got = Object.prototype.toString.call(options);
  if (got === "[object Object]") return options;
  throw new InvalidError(`expected an object of options, such as { scope }, got ${got}`);
}

/** Returns the request for some content with other fields. Its data are a copy, so the caller may reuse a buffer. */
export function withContent(content: Content, options: Sampled): Request {
  const { sample_rate, channels, ...fields } = plain(options);
  const encoding = types.isTypedArray(content) && encodings.get(content[Symbol.toStringTag]);
  if (encoding) {
    // At a guessed rate, speech is transcribed as words that nobody said.
    if (sample_rate == null) throw new InvalidError("samples need their rate, such as sample_rate: 16000");
    return [{ ...fields, samples: { rate: sample_rate, channels: channels ?? 1, encoding } }, copy(content)];
  }
  if (sample_rate != null || channels != null) {
    throw new InvalidError(`sample_rate and channels are only for a ${[...encodings.keys()].join(", ")}`);
  }
  const [own, data] = describe(content);
  const twice = Object.keys(own).find((name) => name in fields);
  if (twice) throw new InvalidError(`the ${twice} is given twice`);
  return [{ ...fields, ...own }, data];
}

function describe(content: Content): Request {
  if (typeof content === "string") return [{ text: content }];
  if (types.isUint8Array(content)) return [{}, copy(content)];
  if (types.isArrayBuffer(content)) return [{}, copy(new Uint8Array(content))];
  if (typeof content === "object" && content !== null) {
    if ("file" in content) return [{ ...content, file: pathOf(content.file) }];
    if ("data" in content && (types.isUint8Array(content.data) || types.isUint8ClampedArray(content.data))) {
      if ("scope" in content) throw new InvalidError("the scope belongs in the options, and not with the pixels");
      const { width, height, channels = 4 } = content;
      return [{ pixels: { width, height, channels } }, copy(content.data)];
    }
  }
  const got = Object.prototype.toString.call(content);
  throw new InvalidError(`expected a string, { file }, a Buffer, { data, width, height } or samples, got ${got}`);
}

/** Returns the fields of each item of a bulk call. */
export function itemsOf(items: Iterable<Item>): object[] {
  if (typeof items !== "object" || !items?.[Symbol.iterator]) throw new InvalidError("expected a list of items");
  return Array.from(items, (item) => {
    if (typeof item === "string") return { text: item };
    if (ArrayBuffer.isView(item)) throw new InvalidError("a bulk call takes texts and files, not bytes or samples");
    return item && "file" in item ? { ...item, file: pathOf(item.file!) } : item;
  });
}

export function copy({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength).slice();
}

export function pathOf(file: string | URL): string {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  if (typeof path === "string" && !path.includes("\0")) return path;
  throw new InvalidError("a path must be a file URL, or a string with no null character");
}

/** Is JSON.stringify, but refuses what that would silently drop or change. */
export function stringify(fields: object): string {
  try {
    return JSON.stringify(fields, replace);
  } catch (cause) {
    if (cause instanceof TypeError || cause instanceof RangeError) throw new InvalidError(cause.message, { cause });
    throw cause;
  }
}

function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key]; // as it was before its toJSON
  switch (typeof original) {
    case "undefined":
      return null; // which the library refuses as a scope or a condition, where to drop it would select more
    case "string":
      if (original.isWellFormed()) return value;
      throw new InvalidError(`"${key}" is not valid Unicode: it has half of a surrogate pair`);
    case "number":
      if (Number.isFinite(original)) return value;
      break;
    case "boolean":
      return value;
    case "object":
      if (types.isDate(original)) return localTime(original);
      if (!types.isMap(original) && !types.isSet(original) && !types.isPromise(original)) return value;
  }
  throw new InvalidError(`"${key}" cannot be written as JSON: ${typeof original} ${String(original)}`);
}

/** Keeps the local offset, from which the engine reads words such as "yesterday". */
function localTime(date: Date): string {
  const east = -Math.round(date.getTimezoneOffset());
  const clock = new Date(date.getTime() + east * 60_000).toISOString().slice(0, -1);
  return clock + (east < 0 ? "-" : "+") + new Date(Math.abs(east) * 60_000).toISOString().slice(11, 16);
}
