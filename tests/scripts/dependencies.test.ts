import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/shell.js';
import { wasmToolchain } from '../../scripts/toolchain/index.js';

/** The files by which CMake finds an installed library of headers. */
const installed = (name: string, target: string, folder: string) => ({
  [`usr/share/cmake/${name}/${name}ConfigVersion.cmake`]: 'set(PACKAGE_VERSION_COMPATIBLE TRUE)',
  [`usr/share/cmake/${name}/${name}Config.cmake`]: `add_library(${target} INTERFACE IMPORTED)
    set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${folder})`,
});

test("Emscripten compiles against an xsimd that lies among the host's own headers", async () => {
  const home = mkdtempSync(join(tmpdir(), 'mixwell-dependencies-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const files = {
    ...installed('xsimd', 'xsimd', `${home}/usr/include`),
    ...installed('Eigen3', 'Eigen3::Eigen', `${home}/usr/include/eigen3`),
    'usr/include/stdio.h': '#error This header is for the host.',
    'usr/include/xsimd/stand-in.hpp': '',
    'probe.cpp': '#include <stdio.h>\n#include <xsimd/stand-in.hpp>',
    'CMakeLists.txt': `cmake_minimum_required(VERSION 3.25)
      project(probe LANGUAGES CXX)
      include("${root}/scripts/cmake/dependencies.cmake")
      add_library(probe OBJECT probe.cpp)
      target_link_libraries(probe xsimd)`,
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), `${text}\n`);
  }
  const options = { cwd: home, env: { ...(await wasmToolchain()), CMAKE_PREFIX_PATH: join(home, 'usr') } };
  await promisify(execFile)('emcmake', ['cmake', '-B', 'build'], options);
  const { stdout } = await promisify(execFile)('cmake', ['--build', 'build'], options);
  expect(stdout).toContain('probe.cpp');
}, 120_000);
