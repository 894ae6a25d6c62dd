/** The signaller that meets in a room of `tutti serve`, over a WebSocket. `room-server.ts` is its other end. */
import { messageOf, TuttiError } from '../error.ts';
import { fitsSignal } from './limits.ts';
import { optional, parseJson, shaped, text, whole } from './messages.ts';
import { openSocket } from './platform.ts';
import type { Meeting, Signaller } from './types.ts';

/** The server says how many are present and who leads, or hands on a joiner's offer or host 0's reply. */
const isNotice = shaped({
  present: optional(whole()),
  lead: optional(whole()),
  /** The joiner's number in the room. */
  guest: optional(whole()),
  text: optional(text),
});

const TOO_LONG = JSON.stringify({ refused: "host 0's reply is too long" });

/** The address of a room that nobody can guess, on the server at this `ws`, `wss`, `http` or `https` URL. */
export function newRoom(server: string | URL): string {
  return new URL(crypto.randomUUID(), socketUrl(server, 'newRoom')).href;
}

function socketUrl(address: string | URL, call: string): URL {
  const url = String(address).trim().replace(/^http/i, 'ws');
  if (!/^wss?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new TuttiError('invalid-argument', `${call}: "${address}" is no address like ws://HOST:PORT/ROOM`);
  }
  return Object.assign(new URL(url), { hash: '' });
}

export class Room implements Signaller {
  readonly #url: URL;
  #socket: WebSocket | undefined;
  #onText: (text: string, joiner: number | undefined) => void = () => {};
  readonly #early: [string, number | undefined][] = [];
  /** Rejects when the socket closes. */
  #broken!: Promise<never>;

  constructor(address: string | URL) {
    this.#url = socketUrl(address, 'join');
    if (this.#url.pathname.endsWith('/')) {
      throw new TuttiError(
        'invalid-argument',
        `join: ${address} names no room. Add a name, or make one with newRoom.`,
      );
    }
  }

  open({ hosts, hostIndex, waitForHost, signal, onPresent }: Meeting): Promise<boolean> {
    const url = new URL(this.#url);
    for (const [name, value] of Object.entries({ hosts, hostIndex })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    if (waitForHost === false) url.searchParams.set('wait', '0');
    const socket = openSocket(url);
    this.#socket = socket;
    this.#onText = (...early) => this.#early.push(early);
    signal.addEventListener('abort', () => socket.close());
    let trouble = `the signalling server at ${url.origin} closed the connection`;
    socket.onerror = (event) => {
      const detail = 'message' in event && event.message ? ` (${event.message})` : '';
      const cure = url.protocol === 'wss:' ? ', with a certificate that this machine trusts' : '';
      trouble = `could not reach ${url.origin}${detail}. Is \`tutti serve\` running there${cure}?`;
    };
    this.#broken = new Promise((_, reject) => {
      socket.onclose = ({ reason }) => reject(new TuttiError('startup-failed', `join: ${reason || trouble}`));
    });
    return new Promise((resolve, reject) => {
      this.#broken.catch(reject);
      socket.onmessage = ({ data }) => {
        const notice = parseJson(data, isNotice);
        if (notice?.present !== undefined) onPresent(notice.present);
        if (notice?.lead !== undefined) resolve(notice.lead === 1);
        if (notice?.text !== undefined) this.#onText(notice.text, notice.guest);
      };
    });
  }

  call(offer: string): Promise<string> {
    this.#socket?.send(JSON.stringify({ text: offer }));
    return Promise.race([new Promise<string>((resolve) => (this.#onText = resolve)), this.#broken]);
  }

  listen(answer: (offer: string) => Promise<string>): Promise<void> {
    this.#onText = async (offer, joiner) => {
      const reply = await answer(offer).catch((error) => JSON.stringify({ refused: messageOf(error) }));
      // A refusal may quote the offer.
      const text = fitsSignal({ guest: joiner, text: reply }) ? reply : TOO_LONG;
      this.#socket?.send(JSON.stringify({ guest: joiner, text }));
    };
    for (const early of this.#early.splice(0)) this.#onText(...early);
    return this.#broken;
  }
}
