// Loaded into each thread of Node. With one seed for the process, all would draw the same numbers.
"use strict";

const { isMainThread, threadId } = require("worker_threads");

if (!isMainThread) {
  const { createHash } = require("crypto");
  const seed = `${Math.random()} ${threadId}`;
  const state = { batch: Buffer.alloc(0), used: 0, count: 0 };

  Math.random = () => {
    if (state.used === state.batch.length) {
      const hash = createHash("shake128", { outputLength: 6 * 1024 });

      state.batch = hash.update(`${seed} ${state.count++}`).digest();
      state.used = 0;
    }
    state.used += 6;
    return state.batch.readUIntLE(state.used - 6, 6) / 2 ** 48;
  };
}
