/**
 * A trace, as plain data. Ranks are world ranks, times are seconds since the first rank started, and a field that
 * names a call or a message holds its index in {@link Trace.calls} or {@link Trace.messages}.
 */
import type { Site } from '../report.ts';

export const TRACE_VERSION = 1;

export interface TraceOptions {
  /** How many events the ranks of a machine keep together. A call is one, and so is each end of a message. */
  maxEvents?: number;
  /** How many of each message's first packed bytes to keep, up to 65,536. By default none. */
  payloadBytes?: number;
}

export interface Trace {
  version: typeof TRACE_VERSION;
  ranks: number;
  /** In order of their start. Calls that neither communicate nor wait are left out. */
  calls: TraceCall[];
  /** In order of sending. */
  messages: TraceMessage[];
  /** The threads of those ranks that had several, by rank and number. Absent if none did. */
  threads?: TraceThread[];
  /** How many events were forgotten. A rank that runs out of room forgets its oldest. */
  dropped: number;
  summary: TraceSummary;
}

export interface TraceCall extends Site {
  rank: number;
  start: number;
  end: number;
  /** The thread that made it, unless that was the main one. Only calls of different threads overlap. */
  thread?: number;
  /** The rank was still in this call when the job failed or was cancelled, and `end` is that moment. */
  unfinished?: true;
  /** It stands for this many tests or probes in a row from one line, of which only the last may have succeeded. */
  polls?: number;
  collective?: TraceCollective;
  /** What a receive or a probe asked for, whether or not it came. A field that is absent was a wildcard. */
  wants?: { source?: number; tag?: number };
  access?: TraceAccess;
}

/** What a call does to one rank's window. */
export interface TraceAccess {
  /** `atomic` is an update that also fetches. */
  kind: 'put' | 'get' | 'accumulate' | 'atomic' | 'exclusive-lock' | 'shared-lock' | 'unlock' | 'flush';
  target: number;
  /** Of the window. A lock, an unlock and a flush have 0. */
  bytes: number;
}

export interface TraceThread {
  rank: number;
  /** The main thread has 0, and the others count from 1 in the order of their creation. */
  thread: number;
  start: number;
  end: number;
  /** When it waited for another thread, a lock or input, or slept. Waiting in MPI is in its calls instead. */
  asleep: { start: number; end: number }[];
}

export interface TraceCollective {
  /** As in the `algorithms` option: `bcast`, `allreduce` and so on. */
  kind: string;
  /** 0 is the world. Every member has the same `communicator` and `sequence` for one collective. */
  communicator: number;
  sequence: number;
  component: string;
  algorithm: string;
}

export interface TraceMessage {
  from: number;
  to: number;
  communicator: number;
  /** Absent inside a collective, and for a window. */
  tag?: number;
  /** An access to the window of `to`, or one of the messages that carry accesses, locks and their replies. */
  oneSided?: true;
  /** It is the access itself, which its origin made with no help from `to`. Its `sendCall` says which way the bytes went. */
  direct?: true;
  bytes: number;
  sent: number;
  /** When its last byte arrived in a receive. Absent if that never happened, or was forgotten. */
  received?: number;
  /** The program sent it, and it is certain that no receive had taken it when the job ended. */
  unreceived?: true;
  /** The calls that started the send and the receive. */
  sendCall?: number;
  receiveCall?: number;
  /** The call that the receiver was in at `received`, such as a wait. */
  completeCall?: number;
  /** Present inside a collective. */
  step?: TraceStep;
  /** The first `payloadBytes`. A value other than a typed array is in the package's own encoding. */
  payload?: Uint8Array;
}

export interface TraceStep {
  /** That of its {@link TraceCollective}. */
  sequence: number;
  /** From 0. A message's round follows the rounds of all that its sender had to wait for. */
  round: number;
  source?: TracePlace;
  target?: TracePlace;
}

/** Where a message's data lies in a collective's buffers, or in the algorithm's own memory. */
export interface TracePlace {
  area: 'send' | 'recv' | 'temporary';
  /** Which part of a `v` call's buffer, or which temporary. Otherwise 0. */
  part: number;
  /** In packed bytes. In a call on values, it counts values. */
  offset: number;
}

/** All but the critical path counts dropped events too. */
export interface TraceSummary {
  duration: number;
  /** `bytes[from][to]`, with the messages inside collectives. */
  bytes: number[][];
  messages: number[][];
  /** By rank. */
  ranks: RankSummary[];
  /** The chain of work and messages that ends with the last rank to finish, in order of time and without gaps. */
  criticalPath: PathSegment[];
}

export interface RankSummary {
  /** When its program began and ended. */
  start: number;
  end: number;
  /** Its time outside the traced calls, and with any of its threads inside one. */
  computing: number;
  waiting: number;
  /** If it has dropped events: the time after which it has kept them all. */
  completeAfter?: number;
  /** Its program had not ended when the job failed or was cancelled. */
  unfinished?: true;
}

export interface PathSegment {
  kind: 'computing' | 'call' | 'message';
  /** For a message, its receiver. */
  rank: number;
  start: number;
  end: number;
  /** For `computing`, the call that follows it. */
  call?: number;
  message?: number;
}
