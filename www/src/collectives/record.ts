/**
 * Runs one collective and works out, from the bytes that its messages really carried, what each rank held after each
 * round. Nothing here knows an algorithm.
 *
 * The elements describe themselves: the upper half of one is its column, and the lower half has a bit for each rank
 * whose data is in it. Reductions use bitwise or, which keeps both true. 0 is an element that was never written.
 * A reduction then runs once more, on numbers and with the reader's operation, for the results.
 */
import type { Comm, Mpi, Trace, TraceMessage, World } from 'tutti-mpi';
import { range } from '../ui/format.ts';
import { type CallName, calls } from './catalogue.ts';
import { type Operation, operand } from './reductions.ts';

/** An element has a bit for each. */
export const MAX_RANKS = 16;

export const columnOf = (element: number) => element >> MAX_RANKS;
export const ranksIn = (element: number) => range(MAX_RANKS).filter((rank) => element & (1 << rank));

export interface Message {
  from: number;
  to: number;
  bytes: number;
  elements: number[];
}

/** By rank, and then by place in the row. */
export type Table = number[][];

export interface Round {
  before: Table;
  messages: Message[];
  after: Table;
}

export interface Choice {
  call: CallName;
  algorithm: string;
  root: number;
  op: Operation;
}

/** Its `algorithm` is as the trace names it. */
export interface Recording extends Choice {
  /** The buffers of the call. For a barrier, who is known to have arrived on entering and on leaving. */
  send: Table;
  receive: Table;
  /** The receive buffers of a reduction that ran on numbers. */
  numbers: Table | undefined;
  rounds: Round[];
}

interface Args {
  call: CallName;
  root: number;
  op: Operation | 'bor';
  rows: Table;
}

/** It is copied to the ranks as text. */
function program(comm: Comm, mpi: Mpi<Args>): { send: number[]; recv: number[] } {
  const { rank, size } = comm;
  const { call, root, op, rows } = mpi.args;
  const row = Int32Array.from(rows[rank] ?? []);
  const own = row.slice(rank, rank + 1);
  const [all, one, none] = [new Int32Array(size), new Int32Array(1), new Int32Array(0)];
  const atRoot = (buffer: Int32Array) => (rank === root ? buffer : none);
  const shared = rank === root ? row : all;
  const forms: Record<CallName, [send: Int32Array, recv: Int32Array, call: () => void]> = {
    barrier: [row.slice(0, 1), none, () => comm.barrier()],
    bcast: [atRoot(row), shared, () => comm.bcastInto(shared, root)],
    scatter: [atRoot(row), one, () => comm.scatterInto(row, one, root)],
    gather: [own, atRoot(all), () => comm.gatherInto(own, all, root)],
    allgather: [own, all, () => comm.allgatherInto(own, all)],
    alltoall: [row, all, () => comm.alltoallInto(row, all)],
    reduce: [row, atRoot(all), () => comm.reduceInto(row, all, op, root)],
    allreduce: [row, all, () => comm.allreduceInto(row, all, op)],
    reduce_scatter: [row, one, () => comm.reduceScatterInto(row, one, op)],
    scan: [row, all, () => comm.scanInto(row, all, op)],
    exscan: [row, all, () => comm.exscanInto(row, all, op)],
  };
  const [send, recv, communicate] = forms[call];
  communicate();
  return { send: [...send], recv: [...recv] };
}

/** Puts each element in its column, combined with what is there. */
function merge(columns: number, ...elements: number[]): number[] {
  const row = new Array<number>(columns).fill(0);
  for (const element of elements) row[columnOf(element)] = (row[columnOf(element)] ?? 0) | element;
  return row;
}

/** The order of a receive buffer: by the rank that an element came from. */
const byOrigin = (a: number, b: number) => Number(ranksIn(a)[0]) - Number(ranksIn(b)[0]) || a - b;

function advance(call: CallName, before: Table, sent: TraceMessage[]): Round {
  const messages = sent.map(({ from, to, bytes, payload = new Uint8Array() }) => {
    // A barrier's messages are empty. What they tell is all that their senders knew.
    const elements = call === 'barrier' ? (before[from] ?? []) : [...new Int32Array(payload.slice().buffer)];
    return { from, to, bytes, elements };
  });
  const after = before.map((row, rank) => {
    const arrived = messages.flatMap(({ to, elements }) => (to === rank ? elements : []));
    if (call !== 'alltoall') return merge(row.length, ...row, ...arrived);
    // Here elements move rather than spread.
    const left = messages.flatMap(({ from, elements }) => (from === rank ? elements : []));
    return [...row.filter((element) => !left.includes(element)), ...arrived].sort(byOrigin);
  });
  return { before, messages, after };
}

function roundsOf(call: CallName, send: Table, { messages }: Trace): Round[] {
  const first = call === 'barrier' ? send : send.map((row) => merge(send.length, ...row));
  const rounds: Round[] = [];
  for (const round of [...new Set(messages.map(({ step }) => step?.round ?? 0))].sort((a, b) => a - b)) {
    const sent = messages.filter(({ step }) => step?.round === round);
    rounds.push(advance(call, rounds.at(-1)?.after ?? first, sent));
  }
  return rounds;
}

export async function record(world: World, choice: Choice): Promise<Recording> {
  const { call, algorithm, root, op } = choice;
  const { ranks } = world;
  const algorithms = { [call]: algorithm };
  const table = (element: (rank: number, column: number) => number) =>
    range(ranks).map((rank) => range(ranks).map((column) => element(rank, column)));

  const job = await world.run(program, {
    args: { call, root, op: 'bor', rows: table((rank, column) => (column << MAX_RANKS) | (1 << rank)) },
    algorithms,
    trace: { payloadBytes: Int32Array.BYTES_PER_ELEMENT * ranks * ranks },
  });
  const onNumbers =
    calls[call].reduces &&
    (await world.run(program, { args: { call, root, op, rows: table(operand) }, algorithms }));

  const trace = job.trace as Trace;
  const send = job.results.map(({ send }) => send);
  const rounds = roundsOf(call, send, trace);
  return {
    ...choice,
    algorithm: trace.calls.find(({ collective }) => collective)?.collective?.algorithm ?? '',
    send,
    receive: call === 'barrier' ? (rounds.at(-1)?.after ?? send) : job.results.map(({ recv }) => recv),
    numbers: onNumbers?.results.map(({ recv }) => recv),
    rounds,
  };
}
