/** The public types of `tutti-mpi/webrtc`. */
import type { TuttiError } from '../error.ts';

/** Machines that have joined one another. Give it to `run` or `createWorld` as `network`, on each of them. */
export interface Network {
  /** How many machines there are. */
  readonly hosts: number;
  /** This machine's number. Host 0 holds rank 0, the input, all output and all results. */
  readonly hostIndex: number;
  /** Resolves when no job can start any more: with a `peer-lost` error, or with nothing after `close`. */
  readonly closed: Promise<TuttiError | undefined>;
  /** Hands a value to `onMessage` on every other machine, say to tell them which job comes next. */
  broadcast(value: unknown): void;
  /** Leaves. A job that is still running fails on every machine. */
  close(): Promise<void>;
}

export interface JoinOptions {
  /** How many machines to wait for. A machine that leaves it out learns it from host 0, and is not host 0. */
  hosts?: number | undefined;
  /** By default machines are numbered as they join. */
  hostIndex?: number | undefined;
  /** STUN and TURN servers. There are none by default, which serves machines on one network. */
  iceServers?: IceServer[] | undefined;
  /** `'relay'` sends everything through a TURN server. */
  iceTransportPolicy?: 'all' | 'relay' | undefined;
  /** In Node, the one local address to use. By default all are tried. */
  bindAddress?: string | undefined;
  /** With `false`, a room that has no host 0 refuses this machine at once. By default it waits for one to come. */
  waitForHost?: boolean | undefined;
  /** How long to wait for the others, here and at the start of each job. Five minutes by default. */
  timeoutMs?: number | undefined;
  /** Stops the joining, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called when a machine has connected, or has left before all were there. */
  onProgress?: ((progress: { joined: number; hosts: number }) => void) | undefined;
  /** Receives what another machine passed to `broadcast`. */
  onMessage?: ((value: unknown, host: number) => void) | undefined;
}

export interface IceServer {
  urls: string | string[];
  username?: string;
  credential?: string;
}

/**
 * Introduces machines. It carries one text from each joiner, which is any machine but host 0, to host 0 and one text
 * back. The joiners then find each other through host 0.
 */
export interface Signaller {
  /** Enters the meeting, and says whether this machine is host 0. */
  open(meeting: Meeting): Promise<boolean> | boolean;
  /** On a joiner: takes the offer to host 0, and brings back its answer. */
  call(offer: string): Promise<string>;
  /**
   * On host 0: replies to each joiner's offer with what `answer` makes of it, until the meeting's signal aborts.
   * `answer` rejects a text that is no offer.
   */
  listen(answer: (offer: string) => Promise<string>): Promise<void>;
}

export interface Meeting {
  /** As given to `join`. */
  readonly hosts: number | undefined;
  readonly hostIndex: number | undefined;
  readonly waitForHost?: boolean | undefined;
  /** Aborts when the joining is over, however it ended. */
  readonly signal: AbortSignal;
  /** A signaller that knows how many machines have come may say so, which makes a timeout's message exact. */
  onPresent(count: number): void;
}

/** How `pasteCodes` talks to the person at this machine. */
export interface CodeDialog {
  /** Shows a code to be carried to the other machine. */
  show(code: string): void;
  /** Asks for a code from the other machine. `problem` says what was wrong with the last one. */
  ask(problem: string | undefined, signal: AbortSignal): Promise<string>;
}
