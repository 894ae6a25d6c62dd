/** What each step of the explorer shows. Step 0 is the whole call, then come its rounds, and the last is its return. */
import { calls } from './catalogue.ts';
import { columnOf, type Message, type Recording, ranksIn, type Table } from './record.ts';
import { operands, operations } from './reductions.ts';

export interface Cell {
  /** Whose data is in it. A cell that was never written has none. */
  ranks: number[];
  /** A reduction's value, and otherwise the element's index in the buffer that it came from. */
  number: number;
  description: string;
  /** Whether this step leaves it alone. */
  idle: boolean;
}

export interface Side {
  heading: string;
  rows: Cell[][];
}

export interface Step {
  /** For those who cannot see the picture. */
  description: string;
  before: Side;
  messages: Message[];
  after: Side;
  /** A sentence to go under the picture. */
  note: string | undefined;
}

export const lastStep = ({ rounds }: Recording) => rounds.length + 1;

/** `result` is the number that the engine gave, where the element is in a receive buffer. */
function cellOf({ call, op }: Recording, element: number, idle: boolean, result?: number): Cell {
  const [ranks, column] = [ranksIn(element), columnOf(element)];
  const what =
    call === 'barrier' ? 'Knows' : call === 'alltoall' ? `Bound for ${column},` : `Element ${column}`;
  const description = `${what} of ${ranks.length > 1 ? 'ranks' : 'rank'} ${ranks.join(', ')}`;
  if (!calls[call].reduces) return { ranks, idle, number: column, description };
  const terms = operands(ranks, column);
  const number = result ?? operations[op].apply(terms);
  const working = terms.length > 1 ? `${operations[op].spell(terms)} = ` : '';
  return { ranks, idle, number, description: `${description}: ${working}${number}` };
}

/** The working of one cell that the step has combined: the first that has the most terms. */
function example({ rows }: Side): string | undefined {
  const [best] = rows
    .flatMap((row, rank) => row.map((cell) => ({ ...cell, rank })))
    .filter(({ idle }) => !idle)
    .sort((a, b) => b.ranks.length - a.ranks.length);
  return best && `At rank ${best.rank}, ${best.description.replace('Element', 'element')}.`;
}

export function stepOf(recording: Recording, step: number): Step {
  const { call, send, receive, numbers, rounds } = recording;
  const side = (
    heading: string,
    table: Table,
    active: (rank: number, element: number) => unknown = () => true,
    results?: Table,
  ): Side => ({
    heading,
    rows: table.map((row, rank) =>
      row.map((element, place) =>
        cellOf(recording, element, !active(rank, element), results?.[rank]?.[place]),
      ),
    ),
  });
  const worked = (after: Side) => (calls[call].reduces ? example(after) : undefined);

  const round = rounds[step - 1];
  if (round) {
    const { messages } = round;
    const isSent = (rank: number, element: number) =>
      messages.some(({ from, elements }) => from === rank && elements.includes(element));
    const after = side('After', round.after, (rank, element) => !round.before[rank]?.includes(element));
    return {
      description: `Round ${step}: ${messages.map(({ from, to }) => `${from} to ${to}`).join(', ')}`,
      before: side(`Before round ${step}`, round.before, isSent),
      messages,
      after,
      note: worked(after),
    };
  }

  const [entering, leaving] =
    call === 'barrier' ? ['On entering', 'On leaving'] : ['Send buffers', 'Receive buffers'];
  const after = side(leaving, receive, undefined, numbers);
  const buffers = { description: `The buffers of ${call}`, messages: [], after };
  if (step === 0) return { ...buffers, before: side(entering, send), note: worked(after) };
  const isKept = (rank: number, element: number) => receive[rank]?.includes(element);
  return {
    ...buffers,
    before: side('After the rounds', rounds.at(-1)?.after ?? send, isKept),
    note: calls[call].onReturn ?? worked(after),
  };
}
