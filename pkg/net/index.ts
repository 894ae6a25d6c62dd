/** `tutti-mpi/webrtc`: joins machines into one world. Importing this module has no side effects. */

import { TuttiError } from '../error.ts';
import { requireSharedMemory } from '../host/engine.ts';
import { callback, checkOptions, jobRules, type Rule, wholeUpTo } from '../host/options.ts';
import { isA } from '../values/realm.ts';
import { MAX_HOSTS } from './limits.ts';
import { MeshBuilder } from './meeting.ts';
import { hostNumber, optional, shaped, text } from './messages.ts';
import { Hosts } from './network.ts';
import { connector } from './platform.ts';
import { Room } from './room.ts';
import type { JoinOptions, Network, Signaller } from './types.ts';

export { pasteCodes } from './codes.ts';
export { parseIceServer } from './ice-server.ts';
export { newRoom } from './room.ts';
export type * from './types.ts';

const TIMEOUT_MS = 300_000;

const isIceServer = shaped({
  urls: (urls): urls is unknown => [urls].flat().every((url) => text(url) && /^(stun|turn)s?:./.test(url)),
  username: optional(text),
  credential: optional(text),
});

const rules: Record<keyof JoinOptions, Rule> = {
  hosts: wholeUpTo(MAX_HOSTS),
  hostIndex: [`a whole number from 0 to ${MAX_HOSTS - 1}`, hostNumber],
  iceServers: [
    "a list like [{ urls: 'turn:HOST:3478', username, credential }]",
    (value) => Array.isArray(value) && value.every(isIceServer),
  ],
  iceTransportPolicy: ["'all' or 'relay'", (value) => value === 'all' || value === 'relay'],
  bindAddress: ['an IP address', text],
  waitForHost: ['true or false', (value) => typeof value === 'boolean'],
  timeoutMs: jobRules.timeoutMs,
  signal: jobRules.signal,
  onProgress: callback,
  onMessage: callback,
};

/**
 * Waits until `hosts` machines have met, in the room at a URL or through a signaller, and connects them all.
 *
 * ```js
 * const network = await join('ws://192.168.1.5:8080/lab', { hosts: 3 });
 * await run(program, { ranks: 4, network }); // on each machine; `comm.size` is 12
 * await network.close();
 * ```
 */
export async function join(where: string | URL | Signaller, options: JoinOptions = {}): Promise<Network> {
  checkOptions('join', options, rules);
  const { hosts, hostIndex, iceServers = [], timeoutMs = TIMEOUT_MS } = options;
  const refuse = (problem: string) => new TuttiError('invalid-argument', `join: ${problem}`);
  if (hostIndex === 0 && hosts === undefined) throw refuse('host 0 must be given hosts');
  if (hostIndex !== undefined && hostIndex >= (hosts ?? MAX_HOSTS)) {
    throw refuse(`hostIndex is ${hostIndex}, but ${hosts} hosts are numbered from 0`);
  }
  if (
    options.iceTransportPolicy === 'relay' &&
    !iceServers.some(({ urls }) => /turns?:/.test(String(urls)))
  ) {
    throw refuse('a relay needs a turn: server in iceServers (--ice-server)');
  }
  const signaller = typeof where === 'string' || isA(where, 'URL') ? new Room(where) : where;
  if (typeof signaller?.open !== 'function')
    throw refuse("its first argument is a room's URL, or a signaller");
  requireSharedMemory();
  const connect = await connector(options);
  options.signal?.throwIfAborted();
  const settled = { ...options, timeoutMs };
  return new Hosts(await new MeshBuilder(signaller, connect, settled).mesh, settled);
}
