/** What passes between the judge and a legacy problem's own grader: a line for each result, and one in reply. */
import { ValidatorFault } from './custom-validator.ts';
import { isNumber } from './decimal.ts';
import type { Outcome } from './score.ts';
import { excerpt } from './text.ts';
import type { Verdict } from './types.ts';

/** A grader knows four verdicts. Each of the others goes as the one that a contest's judge would give. */
const CODES: Record<Verdict, Verdict> = {
  AC: 'AC',
  WA: 'WA',
  RULE: 'WA',
  TLE: 'TLE',
  DEADLOCK: 'TLE',
  RTE: 'RTE',
  MLE: 'RTE',
  OLE: 'RTE',
  MPI_ERROR: 'RTE',
  CE: 'RTE',
};

const SHOWN_OUTPUT = 200;
const REPLY = /^(AC|WA|RTE|TLE)\s+(\S+)$/;

export const graderInput = (members: Outcome[]): string =>
  members.map(({ passed, verdict, score }) => `${passed ? 'AC' : CODES[verdict]} ${score}\n`).join('');

/** Throws a {@link ValidatorFault} unless it is a verdict and a score. */
export function graderOutcome(output: string): Outcome {
  const [, verdict, score = ''] = REPLY.exec(output.trim()) ?? [];
  if (!isNumber(score) || !Number.isFinite(Number(score)))
    throw new ValidatorFault('did not print one verdict and one score', excerpt(output, SHOWN_OUTPUT));
  return { verdict: verdict as Verdict, passed: verdict === 'AC', score: Number(score) };
}
