/** A room's link. It carries the program, so that no machine ever runs code that another has sent it. */
import { type IceServer, parseIceServer } from 'tutti-mpi/webrtc';
import type { Draft } from '../editor/draft.ts';
import { decodeDraft, encodeDraft } from '../editor/share.ts';
import { linkTo } from '../shell/route.ts';

export interface Invitation {
  /** The room's WebSocket URL. */
  room: string;
  draft: Draft;
  iceServers: IceServer[];
}

/** From a text that has them between spaces. */
export function iceServersIn(text: string): IceServer[] {
  return (text.match(/\S+/g) ?? []).map((word) => {
    const server = parseIceServer(word);
    if (server) return server;
    throw new Error(
      `"${word}" is no STUN or TURN server. Write stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT.`,
    );
  });
}

/** `ice` is a text for {@link iceServersIn}. */
export async function invitationLink(room: string, draft: Draft, ice: string): Promise<string> {
  // The program comes last, since its checksum shows a link that was cut short.
  return linkTo('room', { at: room, ...(ice && { ice }), program: await encodeDraft(draft) });
}

export const isInvitation = (query: URLSearchParams) => query.has('at') || query.has('program');

export async function readInvitation(query: URLSearchParams): Promise<Invitation> {
  const draft = await decodeDraft(query.get('program') ?? '');
  const room = query.get('at') ?? '';
  if (!/^wss?:\/\//.test(room) || !URL.canParse(room))
    throw new Error('This link names no room. Ask for it again.');
  return { room, draft, iceServers: iceServersIn(query.get('ice') ?? '') };
}
