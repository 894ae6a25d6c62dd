/** A STUN or TURN server as one text, which is how a person gives it. */
import type { IceServer } from './types.ts';

export const ICE_SERVER_FORMS = 'stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT';

/** Reads `stun:HOST:PORT` or `turn:USER:PASSWORD@HOST:PORT`, for `iceServers`. Any other text gives nothing. */
export function parseIceServer(text: string): IceServer | undefined {
  const [, scheme, username, credential, address] =
    text.match(/^(stuns?|turns?):(?:(.+):([^:]+)@)?([^@]+)$/) ?? [];
  if (!scheme || scheme.startsWith('turn') !== (username !== undefined)) return undefined;
  return { urls: `${scheme}:${address}`, ...(username && credential && { username, credential }) };
}
