/** Tells what is selected on the timeline, and offers the messages or calls that belong to it. */
import { whole } from '../ui/format.ts';
import type { Arrangement, Arrow, Selection } from './lanes.ts';
import { arrowFrom, arrowsOf, callOf, headline, remark, type Sources, sourceOf } from './words.ts';

/** The Enter key reaches the rest. */
const MOST_LINKS = 8;

function callsOf({ sender, receiver, message }: Arrow, sources: Sources): [string, Selection][] {
  const links: [string, Selection][] = [];
  if (sender) links.push([`${message.direct ? 'made' : 'sent'} in ${callOf(sender, sources)}`, sender]);
  if (receiver) links.push([`received in ${callOf(receiver, sources)}`, receiver]);
  return links;
}

interface Props {
  selection: Selection;
  arrangement: Arrangement;
  sources: Sources;
  onSelect(selection: Selection): void;
}

export function Details({ selection, arrangement, sources, onSelect }: Props) {
  const arrows = selection.kind === 'message' ? [] : arrowsOf(selection, arrangement);
  const links =
    selection.kind === 'message'
      ? callsOf(selection, sources)
      : arrows.slice(0, MOST_LINKS).map((arrow) => [arrowFrom(selection.rank, arrow), arrow] as const);
  const [call, note] =
    selection.kind === 'message' ? [selection.sender?.call] : [selection.call, remark(selection)];
  const source =
    call && (selection.kind === 'call' || selection.kind === 'message') && sourceOf(call, sources);
  return (
    <>
      <span class="headline">{headline(selection, sources)}</span>
      <span class="links">
        {note && <span>{note}</span>}
        {links.map(([text, other], index) => (
          <button
            key={index}
            type="button"
            class={other.kind === 'message' && other.message.unreceived ? 'link lost' : 'link'}
            onClick={() => onSelect(other)}
          >
            {text}
          </button>
        ))}
        {arrows.length > MOST_LINKS && <span>and {whole(arrows.length - MOST_LINKS)} more</span>}
      </span>
      {source && <code>{source}</code>}
    </>
  );
}
