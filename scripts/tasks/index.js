import { run, runPackage } from '../shell.js';
import { chromiumPath } from '../toolchain/chromium.js';
import { bundle, bundlePackage } from './bundle.js';
import { compileWasm, testNative } from './compile.js';
import { format, lint } from './lint.js';

async function build() {
  await compileWasm();
  await bundle();
}

/**
 * Each is given what follows `--` on npm's command line.
 * @type {Record<string, (parameters: string[]) => Promise<void>>}
 */
export const tasks = {
  build,
  wasm: compileWasm,
  cpp: testNative,
  lint,
  format,

  async start(parameters) {
    await compileWasm();
    await runPackage('vite', parameters);
  },

  async prepare() {
    await compileWasm();
    await bundlePackage();
  },

  async test(filters) {
    const env = { ...process.env, MIXWELL_CHROMIUM: await chromiumPath() };
    await build();
    if (filters.length === 0) await testNative();
    await runPackage('vitest', ['run', ...filters], { env });
  },

  async bench(parameters) {
    await build();
    await run(process.execPath, ['tests/bench/run.mjs', ...parameters]);
  },
};
