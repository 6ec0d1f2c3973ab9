// Stopwatches, in milliseconds. This file imports nothing, since it runs in the browser too.

export async function timed(work) {
  const began = performance.now();
  const result = await work();
  return { milliseconds: performance.now() - began, result };
}

/** The fastest of `repeats` runs, or of more if they fit in `budget` milliseconds. */
export async function fastest(work, { repeats = 2, budget = 200 } = {}) {
  let best = { milliseconds: Infinity };
  for (let count = 0, spent = 0; count < repeats || spent < budget; count++) {
    const run = await timed(work);
    spent += run.milliseconds;
    if (run.milliseconds < best.milliseconds) best = run;
  }
  return best;
}

/**
 * A plain iteration, from the difference between a long fit and a short one. `setUp` is what that leaves out:
 * checking and copying the rows, and scoring the start.
 */
export async function timeIteration(fit, data, options, repeats = 3) {
  const plain = { workers: 1, accelerate: false, tolerance: 0, ...options };
  const run = (maxIterations, repeats) =>
    fastest(() => fit(data, { ...plain, maxIterations }), { repeats, budget: 0 });
  const short = await run(2, 1 + repeats);
  // The long fit grows until the difference stands well clear of the noise.
  const enough = Math.max(50, 2.5 * short.milliseconds);
  let count = 8;
  while (count < 4096 && (await run(count, 1)).milliseconds < enough) count *= 3;
  const long = await run(count, repeats);
  const milliseconds =
    (long.milliseconds - short.milliseconds) / (long.result.iterations - short.result.iterations);
  return { milliseconds, setUp: short.milliseconds - short.result.iterations * milliseconds };
}
