// Loaded into each thread of Node, so that a bot's own random numbers follow from the tape's seed.
/* eslint-env es2020 */
"use strict";

const crypto = require("crypto");
const fs = require("fs");
const { isMainThread, threadId } = require("worker_threads");

/** @param {ArrayBufferView | ArrayBuffer} target @param {number} offset @param {number} [size] */
function fill(target, offset = 0, size = undefined) {
  const whole = ArrayBuffer.isView(target) ? target : new Uint8Array(target);
  const unit = "BYTES_PER_ELEMENT" in whole ? Number(whole.BYTES_PER_ELEMENT) : 1;
  const bytes = new Uint8Array(whole.buffer, whole.byteOffset, whole.byteLength);
  const end = size === undefined ? undefined : (offset + size) * unit;
  const device = fs.openSync("/dev/urandom", "r");

  fs.readSync(device, bytes.subarray(offset * unit, end));
  fs.closeSync(device);
  return target;
}

/** @param {number} size */
function draw(size) {
  const bytes = Buffer.alloc(size);

  fill(bytes);
  return bytes;
}

/** @param {number} least @param {number} [bound] @returns {number} */
function drawInteger(least, bound) {
  return bound === undefined
    ? drawInteger(0, least)
    : least + Number(draw(8).readBigUInt64LE() % BigInt(bound - least));
}

function drawUuid() {
  const bytes = draw(16);

  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * OpenSSL makes keys, and so gets real random bytes. These functions go to the seeded device.
 * @param {any} owner @param {string} name @param {(...values: any[]) => unknown} seeded
 */
function replace(owner, name, seeded) {
  const original = owner?.[name];

  if (original === undefined) return;
  /** @param {unknown[]} values */
  function replacement(...values) {
    const callback = typeof values[values.length - 1] === "function" ? values.pop() : undefined;

    // It throws for bad arguments.
    if (name !== "randomFill") original.apply(owner, values);
    const result = seeded(...values);
    return typeof callback === "function" ? process.nextTick(callback, null, result) : result;
  }
  Object.defineProperty(owner, name, { value: replacement, configurable: true, writable: true });
}

replace(crypto, "randomBytes", draw);
replace(crypto, "randomFill", fill);
replace(crypto, "randomFillSync", fill);
replace(crypto, "randomInt", drawInteger);
replace(crypto, "randomUUID", drawUuid);
replace(crypto.webcrypto, "getRandomValues", fill);
replace(crypto.webcrypto, "randomUUID", drawUuid);
require("module").syncBuiltinESMExports();

// With one seed for the process, all its threads would draw the same numbers.
if (!isMainThread) {
  const seed = `${Math.random()} ${threadId}`;
  const state = { batch: Buffer.alloc(0), used: 0, count: 0 };

  Math.random = () => {
    if (state.used === state.batch.length) {
      const hash = crypto.createHash("shake128", { outputLength: 6 * 1024 });

      state.batch = hash.update(`${seed} ${state.count++}`).digest();
      state.used = 0;
    }
    state.used += 6;
    return state.batch.readUIntLE(state.used - 6, 6) / 2 ** 48;
  };
}
