/** Why a room could not be joined, or has ended, in the playground's terms. */
import { explain } from '../ui/explain.ts';
import { Notice } from '../ui/notice.tsx';
import { type Membership, OWNER } from './membership.ts';

export const STUN_ADVICE =
  'Between networks, or where the Wi-Fi keeps its machines apart, they need a STUN or TURN server. The room’s owner can name one under Connection.';

const JOIN_AGAIN = 'If the room’s owner opens it again, you can join again from here.';

/** The titles for `join`'s messages, and words in the place of those that would not help. The first match holds. */
const TROUBLES: [pattern: RegExp, title: string, words?: string][] = [
  [
    /the room is not open/,
    'This room is not open',
    `It is full, or it has ended, or the link is mistyped. ${JOIN_AGAIN}`,
  ],
  [
    /the room is full|have joined already/,
    'This room is full',
    'Ask its owner for a room with more machines.',
  ],
  [/host 0 has closed the room|host 0 gave up: its joining was/, 'The owner has closed the room', JOIN_AGAIN],
  [/STUN or TURN server in iceServers/, 'The machines cannot reach each other', STUN_ADVICE],
  [/could not reach ws|signalling server/, 'The room’s server does not answer'],
];

export function Trouble({ membership: { error, network, reports } }: { membership: Membership }) {
  if (error === undefined) return null;
  const message = explain(error).replace(/^join: /, '');
  const [, title, words] = TROUBLES.find(([pattern]) => pattern.test(message)) ?? [];
  const sentence = message
    .replace(/\bhost (\d+)/g, (_, host) => {
      const name = reports[host]?.name;
      return Number(host) === OWNER ? 'the room’s owner' : `machine ${host}${name ? ` (${name})` : ''}`;
    })
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/[^.?]$/, '$&.');
  const again =
    network?.hostIndex === OWNER ? 'Open it again, and the others can join by the same link.' : JOIN_AGAIN;
  return (
    <Notice tone="bad" title={title ?? (network ? 'The room has ended' : 'The room did not come together')}>
      <p>
        {words ?? sentence} {network && again}
      </p>
    </Notice>
  );
}
