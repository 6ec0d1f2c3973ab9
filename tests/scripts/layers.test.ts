import { ESLint } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { includeFaults } from '../../scripts/layers.js';
import { root } from '../../scripts/shell.js';

// The files linted here do not exist, so they have no types.
const eslint = new ESLint({ cwd: root, overrideConfig: typescript.configs.disableTypeChecked });

test.each([
  ['web/lib/a.ts', "import '../engine/b.js';", 0],
  ['web/draw/a.ts', "import '../lib/types/b.js';", 0],
  ['web/app/page/a.ts', "import '../../element/b.js';", 0],
  ['web/engine/a.ts', "import '../lib/b.js';", 1],
  ['web/draw/a.ts', "export * from '../lib/index.js';", 1],
  ['web/app/page/a.ts', "import '../../engine/b.js';", 1],
  ['web/element/a.ts', "await import('../app/b.js');", 1],
])('%s with %s has %i faults', async (filePath, source, faults) => {
  const [{ messages }] = await eslint.lintText(source, { filePath });
  expect(messages).toEqual(
    Array(faults).fill(expect.objectContaining({ message: expect.stringContaining('may import only') })),
  );
});

test.each([
  ['cpp/models/regression/a.cpp', '#include "families/gaussian/b.hpp"', 0],
  ['cpp/models/hmm/a.cpp', '#include "families/gaussian/b.hpp"', 1],
  ['cpp/numeric/a.cpp', '#include <Eigen/Core>', 0],
  ['cpp/bindings/a.cpp', '#include <emscripten/bind.h>', 0],
  ['cpp/families/gaussian/a.hpp', '#include "em/b.hpp"', 1],
  ['cpp/em/a.hpp', '#include "../models/b.hpp"', 1],
  ['cpp/api/a.cpp', '#include <emscripten/val.h>', 1],
])('%s with %s has %i faults', (file, source, faults) => {
  expect(includeFaults(file, source)).toHaveLength(faults);
});
