/** Counts and displacements, as the reader types them. */
import { plural, range } from '../ui/format.ts';
import { Mistake } from './declaration.ts';

/** They are C's `int`. */
const INT_MAX = 2 ** 31 - 1;

/**
 * A number for each rank, from a list such as `0, 1, 6, 7` or `{0 1 6 7}`. A list that ends in dots goes on by its
 * last step, and a single number is for all.
 */
export function readList(text: string, noun: string, ranks: number, least = -INT_MAX): number[] {
  const bare = text
    .replace(/[[\]{}();]/g, ' ')
    .replaceAll('−', '-')
    .trim();
  const listed = bare.replace(/(\.\.\.|…)$/, '');
  const words = listed.split(/[\s,]+/).filter(Boolean);
  const stray = words.find((word) => !/^[-+]?\d+$/.test(word));
  if (stray) throw new Mistake(`A ${noun} is a whole number, and “${stray}” is not.`);

  const given = words.map(Number);
  const [last] = given.slice(-1);
  if (last === undefined || (listed === bare && given.length !== 1 && given.length !== ranks)) {
    throw new Mistake(
      `Give one ${noun} for each rank: there ${ranks === 1 ? 'is' : 'are'} ${plural(ranks, 'rank')}, and the list has ${given.length}. A list such as 0, 2, ... goes on by itself.`,
    );
  }
  const step = last - (given.at(-2) ?? last);
  const list = range(ranks).map((rank) => given[rank] ?? last + step * (rank + 1 - given.length));
  const outside = list.find((n) => n < least || n > INT_MAX);
  if (outside !== undefined)
    throw new Mistake(`A ${noun} lies from ${least} to ${INT_MAX}, and ${outside} does not.`);
  return list;
}
