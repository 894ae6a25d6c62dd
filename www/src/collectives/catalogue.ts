/** The calls that the explorer offers, and a sentence on each of their algorithms. */
import { range } from '../ui/format.ts';

export interface Call {
  about: string;
  rooted?: true;
  reduces?: true;
  /** What the last step needs explained. */
  onReturn?: string;
  algorithms: Record<string, Caption>;
}

/** One that depends on the number of ranks is a function of that. */
type Caption = string | ((size: number) => string);

/** The greatest power of two that is not above `size`. */
const powerIn = (size: number) => 2 ** Math.floor(Math.log2(size));

/** One for each round, as in "1, then 2, then 4". */
const distances = (size: number) =>
  range(Math.ceil(Math.log2(size)))
    .map((round) => 2 ** round)
    .join(', then ');

const ifPowerOfTwo = (even: string, uneven: string) => (size: number) =>
  size === powerIn(size) ? even : uneven;

/** For an algorithm that works on a power of two, to which `caption` is applied. */
const folding =
  (caption: (working: number) => string, resultReturns = true) =>
  (size: number) => {
    const working = powerIn(size);
    if (working === size) return caption(size);
    const idle =
      size - working === 1
        ? `1 rank hands its data to a neighbour and ${resultReturns ? 'waits for its result' : 'is done'}`
        : `${size - working} ranks hand their data to neighbours and ${resultReturns ? 'wait for their results' : 'are done'}`;
    return `${size} is not a power of two, so ${idle}. The other ${working} go on as if they were alone. ${caption(working)}`;
  };

const prefix = {
  recursive_doubling: (size: number) =>
    `Each rank passes what it has combined to the rank ${distances(size)} above it, if there is one.`,
  linear: 'The running result passes from each rank to the next.',
};

const catalogue = {
  bcast: {
    about: 'Every rank gets the root’s elements.',
    rooted: true,
    algorithms: {
      binomial: ifPowerOfTwo(
        'Every rank that has the data passes it on, so their number doubles in each round.',
        'Ranks that have the data pass it on, so their number at most doubles in each round.',
      ),
      linear: 'The root sends to each rank in turn.',
      pipeline:
        'The data passes along a chain. A long message would be cut up, so that all links work at once. This one is short.',
      scatter_allgather:
        'The root scatters pieces, which then go round a ring. No rank sends more than twice the message.',
    },
  },
  scatter: {
    about: 'Rank r gets the root’s element r.',
    rooted: true,
    algorithms: {
      binomial: ifPowerOfTwo(
        'A rank hands half of what it has to another, which does the same.',
        'A rank hands a block of its parts to another, which does the same. Here the blocks cannot all be halves.',
      ),
      linear: 'The root sends each rank its part in turn.',
    },
  },
  gather: {
    about: 'The root gets every rank’s element.',
    rooted: true,
    algorithms: {
      binomial: ifPowerOfTwo(
        'Parts merge up a tree, and messages double in length on the way.',
        'Parts merge up a tree, and a message carries all that its sender has collected.',
      ),
      linear: 'Each rank sends straight to the root.',
    },
  },
  allgather: {
    about: 'Every rank gets every rank’s element.',
    algorithms: {
      ring: 'Each rank passes on the part that it received last.',
      recursive_doubling: folding(
        (size) => `Ranks pair up at a distance of ${distances(size)}, and swap all that they have.`,
      ),
      bruck: (size) =>
        `Each rank sends to the one ${distances(size)} before it, round a circle, what that one lacks. No rank has to wait, however many there are.`,
      linear: 'Each rank sends its part straight to every other.',
    },
  },
  alltoall: {
    about: 'Element j of rank i goes to rank j. A cell shows the rank that it is bound for.',
    algorithms: {
      pairwise: 'In round k each rank sends to the one k further on, round a circle.',
      bruck: (size) =>
        `Parts hop towards their goal, by a distance of ${distances(size)}. With many ranks, that takes fewer messages but more bytes.`,
      linear:
        'Each rank starts its sends and receives without waiting between them. They are drawn one to a round.',
    },
  },
  reduce: {
    about: 'The root gets the combination of all.',
    rooted: true,
    reduces: true,
    algorithms: {
      binomial: 'Partial results merge up a tree.',
      rabenseifner: folding(
        () => 'Recursive halving leaves each rank one finished piece, and a tree gathers the pieces.',
        false,
      ),
      linear: 'The root receives and combines each rank’s elements in turn.',
    },
  },
  allreduce: {
    about: 'Every rank gets the combination of all.',
    reduces: true,
    algorithms: {
      recursive_doubling: folding(
        (size) =>
          `Ranks pair up at a distance of ${distances(size)}, swap their partial results, and combine them.`,
      ),
      ring: 'Pieces go round a ring twice: once to be combined, and once to be handed out.',
      rabenseifner: folding(
        () => 'Recursive halving leaves each rank one finished piece, and recursive doubling hands them out.',
      ),
      linear: 'One rank combines everything, and sends the result to each of the others.',
    },
  },
  reduce_scatter: {
    about: 'Rank r gets element r of the combination.',
    reduces: true,
    algorithms: {
      recursive_halving: folding(
        () =>
          'In each round a rank gives away the elements that its peer’s half of the ranks will own, and combines the rest with its peer’s.',
      ),
      ring: 'Each piece goes round a ring, takes in every rank’s share, and stops at its owner.',
      linear: 'One rank combines everything, and sends each of the others its piece.',
    },
  },
  scan: { about: 'Rank r gets the combination of ranks 0 to r.', reduces: true, algorithms: prefix },
  exscan: {
    about: 'Rank r gets the combination of ranks 0 to r − 1.',
    reduces: true,
    onReturn:
      'A rank took in its own value only to pass it on. Its result combines just what it received, so rank 0 gets none.',
    algorithms: prefix,
  },
  barrier: {
    about: 'No rank leaves before all have arrived. The stripes are the ranks known to have arrived.',
    algorithms: {
      dissemination: (size) => `Each rank signals the one ${distances(size)} further on, round a circle.`,
      tree: 'Arrivals merge up a tree, and the release comes down it.',
      linear: 'One rank hears from each of the others, and then releases each.',
    },
  },
} satisfies Record<string, Call>;

export type CallName = keyof typeof catalogue;
export const calls: Record<CallName, Call> = catalogue;

export function captionOf(call: CallName, algorithm: string, size: number): string | undefined {
  const caption = calls[call].algorithms[algorithm];
  return typeof caption === 'function' ? caption(size) : caption;
}
