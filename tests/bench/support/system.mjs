// What the benchmark asks of the operating system: cores, memory and files.
import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';

export const canPin = which.sync('taskset', { nothrow: true }) !== null;

/** Holds this process, and those that it starts, to one core during `work`. */
export async function onOneCore(work) {
  if (!canPin) return work();
  const taskset = (...cores) =>
    execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', ...cores, process.pid], {
      encoding: 'utf8',
    });
  const [allowed] = /\S+$/m.exec(taskset());
  taskset(parseInt(allowed));
  try {
    return await work();
  } finally {
    taskset(allowed);
  }
}

/** The most memory that a process has held, as Linux counts it. Elsewhere it is NaN. */
export async function peakMegabytes(id) {
  const status = await readFile(`/proc/${id}/status`, 'utf8').catch(() => '');
  return /VmHWM:\s+(\d+)/.exec(status)?.[1] / 1024;
}

/** Gives `work` the path of a temporary file with this content. */
export async function withFile(name, content, work) {
  const folder = await mkdtemp(join(tmpdir(), 'mixwell-bench-'));
  try {
    await writeFile(join(folder, name), content);
    return await work(join(folder, name));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Runs a command whose last argument is a file with this content, and which prints JSON. */
export function runOnFile([program, ...parameters], content, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  return withFile('input', content, (file) =>
    JSON.parse(execFileSync(program, [...parameters, file], options)),
  );
}
