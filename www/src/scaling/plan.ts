/** Reads what a reader has typed for a study, and says what is wrong with it before anything runs. */
import { argumentsFor } from 'tutti-mpi/scale';
import { type Draft, splitArguments } from '../editor/draft.ts';
import { explain } from '../ui/explain.ts';
import type { Plan } from './use-study.ts';

/** As `scale` allows. */
const MAX_RANKS = 256;

/** Nothing, unless each is a count of ranks. */
export function parseRanks(text: string): number[] {
  const words = text.split(/[\s,;]+/).filter(Boolean);
  const isCount = (word: string) => /^\d+$/.test(word) && Number(word) >= 1 && Number(word) <= MAX_RANKS;
  return words.every(isCount) ? [...new Set(words.map(Number))].sort((a, b) => a - b) : [];
}

const argumentsOn = ({ args }: Draft, ranks: number) => argumentsFor(splitArguments(args), ranks);

/** Why it cannot run. */
export function obstacleTo({ draft, ranks }: Plan): string | undefined {
  if (draft.language === 'py')
    return 'Python cannot be studied, because the model cannot count its instructions. Choose a program in C, C++ or JavaScript.';
  if (ranks.length === 0) return `Ranks takes whole numbers from 1 to ${MAX_RANKS}, such as 1, 2, 4, 8.`;
  try {
    argumentsOn(draft, 1);
    return undefined;
  } catch (error) {
    return `${explain(error)}.`;
  }
}

/** Why its curves may mislead. Only for a plan that can run. */
export function doubtAbout({ draft, weak }: Plan): string | undefined {
  const grows = String(argumentsOn(draft, 1)) !== String(argumentsOn(draft, MAX_RANKS));
  if (weak === grows) return undefined;
  return weak
    ? 'Weak scaling needs work that grows with the ranks. Unless your program sees to that, write an argument such as {1000*ranks}.'
    : 'Strong scaling needs the same work on any number of ranks, but these arguments change with the ranks.';
}
