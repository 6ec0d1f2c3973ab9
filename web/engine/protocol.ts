// The messages between the library and a host of the WebAssembly module, in a worker or not.
// A call answers many times, with progress and orders, which is why this is not plain request and reply.
import type { ErrorCode, Facts } from './errors.js';

/** A job or its result. Only the core can read it. */
export type Packet = Float64Array;

/** A job for that worker of the session, or for any of them if the number is negative. */
export interface Order {
  readonly worker: number;
  readonly packet: Packet;
}

export type Request =
  | { kind: 'load'; module: WebAssembly.Module }
  | { kind: 'call'; call: number; session: number; command: string; input: unknown }
  | { kind: 'answer'; call: number; packets: Packet[] }
  | { kind: 'close'; session: number };

/** What one turn of a call gave. `value` or `error` ends the call; after `orders` it waits for an answer. */
export interface Turn {
  readonly value?: unknown;
  readonly error?: { readonly code: ErrorCode; readonly message: string } & Facts;
  readonly orders?: Order[];
  readonly progress?: unknown;
}

export type Reply =
  { kind: 'ready' } | { kind: 'turn'; call: number; turn: Turn } | { kind: 'crash'; cause: string };

export type Send<Message> = (message: Message) => void;

/** The buffers of the large arrays `depth` levels into a message: chunks, packets and results. They move, and are not copied. */
export function buffersIn(message: unknown, depth = 2): ArrayBuffer[] {
  if (message instanceof Float64Array) return message.length > 1024 ? [message.buffer as ArrayBuffer] : [];
  if (depth === 0 || typeof message !== 'object' || message === null) return [];
  return Object.values(message).flatMap((member) => buffersIn(member, depth - 1));
}
