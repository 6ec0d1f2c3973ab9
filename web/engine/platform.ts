// What differs between a browser and Node. Node's modules are reached without an import, which bundlers would follow.
import { buffersIn, type Send } from './protocol.js';

interface NodePort {
  on(event: string, listener: (value: never) => void): void;
  postMessage(message: unknown, transfer: ArrayBuffer[]): void;
}

interface NodeWorker extends NodePort {
  ref(): void;
  unref(): void;
  terminate(): unknown;
}

interface NodeModules {
  'node:worker_threads': {
    Worker: new (source: string, options: object) => NodeWorker;
    parentPort: NodePort;
  };
  'node:os': { availableParallelism(): number };
}

const globals = globalThis as unknown as {
  process?: { getBuiltinModule?<Name extends keyof NodeModules>(name: Name): NodeModules[Name] };
  navigator?: { hardwareConcurrency?: number };
  setImmediate?: (task: () => void) => void;
};

const builtIn = <Name extends keyof NodeModules>(name: Name): NodeModules[Name] | undefined =>
  globals.process?.getBuiltinModule?.(name);

export const coreCount = (): number =>
  globals.navigator?.hardwareConcurrency ?? builtIn('node:os')?.availableParallelism() ?? 1;

export interface Thread<Out> {
  send: Send<Out>;
  /** Whether it keeps a Node program from exiting. */
  keepAlive(alive: boolean): void;
  end(): void;
}

/** Starts a worker from the text of a classic script. Where workers are forbidden, it throws or calls `onEnd`. */
export function startThread<Out, In>(
  script: string,
  onMessage: Send<In>,
  onEnd: (cause: string) => void,
): Thread<Out> {
  const threads = builtIn('node:worker_threads');
  if (threads) {
    const worker = new threads.Worker(script, { eval: true, execArgv: [] });
    worker.on('message', onMessage);
    worker.on('error', (error: Error) => onEnd(error.message));
    worker.on('exit', () => onEnd('it was ended'));
    return {
      send: (message) => worker.postMessage(message, buffersIn(message)),
      keepAlive: (alive) => (alive ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  }
  const address = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  const worker = new Worker(address);
  worker.onmessage = (event: MessageEvent<In>) => onMessage(event.data);
  worker.onerror = (event) => {
    event.preventDefault();
    onEnd(event.message);
  };
  return {
    send: (message) => worker.postMessage(message, buffersIn(message)),
    keepAlive: () => undefined,
    end: () => {
      worker.terminate();
      URL.revokeObjectURL(address);
    },
  };
}

/** Reaches the packets of a turn's orders. Every array in a reply is a copy, which the host does not keep. */
const replyDepth = 4;

/** Inside a worker: listens to the thread that started it, and gives a way to answer. */
export function joinParent<In, Out>(onMessage: Send<In>, onUnreadable: () => void): Send<Out> {
  const port = builtIn('node:worker_threads')?.parentPort;
  if (port) {
    port.on('message', onMessage);
    return (message) => port.postMessage(message, buffersIn(message, replyDepth));
  }
  self.onmessage = (event: MessageEvent<In>) => onMessage(event.data);
  self.onmessageerror = onUnreadable;
  return (message) => self.postMessage(message, { transfer: buffersIn(message, replyDepth) });
}

/** Lets other events be heard. A timer would wait for 4 ms, and far longer in a hidden tab. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (globals.setImmediate) return globals.setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Frees buffers at once, by sending them nowhere. The collector would first let tens of megabytes gather. */
export function discard(buffers: ArrayBuffer[]): void {
  if (buffers.length === 0) return;
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, buffers);
}

/** A timer that does not keep a Node program from exiting. */
export function idleTimer(task: () => void, milliseconds: number): ReturnType<typeof setTimeout> {
  const timer = setTimeout(task, milliseconds);
  (timer as unknown as { unref?(): void }).unref?.();
  return timer;
}
