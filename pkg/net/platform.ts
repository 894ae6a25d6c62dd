/** The network in a browser. Node builds take `platform.node.ts` in its place, which has the same exports. */
import { TuttiError } from '../error.ts';
import type { JoinOptions } from './types.ts';

export type Connector = () => RTCPeerConnection;

export async function connector({
  iceServers = [],
  iceTransportPolicy = 'all',
}: JoinOptions): Promise<Connector> {
  if (typeof RTCPeerConnection === 'undefined' || !Atomics.waitAsync) {
    throw new TuttiError(
      'unsupported',
      'join: this needs WebRTC and Atomics.waitAsync. Call it from a page, not a worker, in a current browser.',
    );
  }
  const connect = () => new RTCPeerConnection({ iceServers, iceTransportPolicy });
  try {
    // Host 0 would otherwise find a malformed server only as it refuses each joiner.
    if (iceServers.length > 0) connect().close();
  } catch (cause) {
    const urls = iceServers.flatMap((server) => server.urls).join(', ');
    throw new TuttiError('invalid-argument', `join: this browser refuses the STUN or TURN server ${urls}`, {
      cause,
    });
  }
  return connect;
}

export function openSocket(url: URL): WebSocket {
  return new WebSocket(url);
}

export async function readText(url: URL): Promise<string> {
  return (await fetch(url)).text();
}
