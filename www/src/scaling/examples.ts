/** The programs that the view offers beside the editor's. Those in C are the benchmarks'. */
import jacobi from '../../../bench/programs/jacobi.c?raw';
import matmul from '../../../bench/programs/matmul.c?raw';
import nbody from '../../../bench/programs/nbody.c?raw';
import samplesort from '../../../bench/programs/samplesort.c?raw';
import rod from '../../programs/scaling/rod.js?raw';
import { type Draft, newDraft } from '../editor/draft.ts';

export interface Subject {
  title: string;
  /** Its `args` are those for strong scaling. */
  draft: Draft;
  /** Arguments that give each rank the same work. */
  weakArgs?: string;
  /** What its arguments mean. */
  usage?: string;
}

const example = (title: string, draft: Draft, usage: string, args: string, weakArgs: string): Subject => ({
  title,
  draft: { ...draft, args },
  usage,
  weakArgs,
});

export const examples = new Map(
  [
    example('Heat in a rod', newDraft('js', rod, 'rod.js'), 'cells, steps', '8000 10', '{500*ranks} 10'),
    example('Jacobi', newDraft('c', jacobi, 'jacobi.c'), 'side, sweeps', '256 50', '{64*sqrt(ranks)} 50'),
    example('N bodies', newDraft('c', nbody, 'nbody.c'), 'bodies, steps', '512 5', '{128*sqrt(ranks)} 5'),
    example(
      'Matrix product',
      newDraft('c', matmul, 'matmul.c'),
      'side, products',
      '256 1',
      '{128*cbrt(ranks)} 1',
    ),
    example('Sample sort', newDraft('c', samplesort, 'samplesort.c'), 'keys', '262144', '{16384*ranks}'),
  ].map((subject) => [subject.draft.main, subject]),
);
