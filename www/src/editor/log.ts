/**
 * A job's output as lines, in bounded memory. A rank's unfinished line stays its own, whatever others print, and only
 * the ranks that print the most lose any lines.
 */
import type { OutputOrigin } from 'tutti-mpi';

export const MAX_LINES = 2000;
/** Longer lines are broken. */
const MAX_LINE_LENGTH = 2000;

export interface Line extends OutputOrigin {
  id: number;
  text: string;
}

/** What is left of the output. */
export interface Excerpt {
  /** In the order in which they began. */
  lines: Line[];
  /** The ranks that have lost their first lines. */
  cut: { rank: number; kept: number; printed: number }[];
}

interface OfRank {
  lines: Line[];
  printed: number;
  unfinished: Partial<Record<OutputOrigin['stream'], Line>>;
}

/** The most lines that each rank can keep, if all together keep at most `most`. */
function fairShare(counts: number[], most: number): number {
  let room = most;
  for (const [done, count] of counts.sort((a, b) => a - b).entries()) {
    const share = Math.floor(room / (counts.length - done));
    if (count > share) return Math.max(1, share);
    room -= count;
  }
  return most;
}

export class Log {
  readonly #ranks = new Map<number, OfRank>();
  #nextId = 0;

  /** Whether lines have been dropped. */
  get isCut(): boolean {
    return this.#nextId > MAX_LINES;
  }

  excerpt(most = MAX_LINES): Excerpt {
    const ranks = [...this.#ranks].sort(([a], [b]) => a - b);
    const kept = this.#share(most);
    return {
      lines: ranks.flatMap(([, { lines }]) => lines.slice(-kept)).sort((a, b) => a.id - b.id),
      cut: ranks.flatMap(([rank, { printed }]) => (printed > kept ? { rank, kept, printed } : [])),
    };
  }

  append(text: string, { rank, stream }: OutputOrigin): void {
    const own = this.#ranks.get(rank) ?? { lines: [], printed: 0, unfinished: {} };
    this.#ranks.set(rank, own);
    for (let start = 0; start < text.length; ) {
      let line = own.unfinished[stream];
      if (!line || line.id < (own.lines[0] as Line).id) {
        line = { id: this.#nextId++, rank, stream, text: '' };
        own.lines.push(line);
        own.printed++;
        if (this.#nextId % MAX_LINES === 0) this.#dropOldest();
      }
      const room = MAX_LINE_LENGTH - line.text.length;
      const piece = text.slice(start, start + room + 1);
      const newline = piece.indexOf('\n');
      const taken = newline < 0 ? Math.min(room, piece.length) : newline;
      line.text += piece.slice(0, taken);
      start += newline < 0 ? taken : taken + 1;
      own.unfinished[stream] = newline < 0 && piece.length <= room ? line : undefined;
    }
  }

  /** Takes back a rank's last lines, if they are this text. */
  retract(text: string, rank: number): void {
    const own = this.#ranks.get(rank);
    const count = text.split('\n').length;
    const last = own?.lines.slice(-count).map((line) => line.text);
    if (!own || last?.join('\n') !== text) return;
    own.lines.length -= count;
    own.printed -= count;
  }

  #share(most: number): number {
    return fairShare(
      [...this.#ranks.values()].map(({ printed }) => printed),
      most,
    );
  }

  /** A share never grows, so these lines would not be shown again. */
  #dropOldest(): void {
    const kept = this.#share(MAX_LINES);
    for (const own of this.#ranks.values()) own.lines = own.lines.slice(-kept);
  }
}
