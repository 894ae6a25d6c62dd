/** `tutti-mpi/judge`: marks a submission against a problem, by its output and by how it communicates and scales. */
import { Session } from './session.ts';
import type { Judge, Judgement, JudgeOptions, JudgeSetup, ProblemFiles, TextFiles } from './types.ts';

export { type FoundProgram, findPrograms } from './build/programs.ts';
export { exampleSubmissions } from './problem/examples.ts';
export { describeProblem, publicPart } from './problem/public.ts';
export type * from './types.ts';

/** A judge with a compiler and workers of its own. They load on first use, and do not keep Node running. */
export function createJudge(setup: JudgeSetup = {}): Judge {
  return new Session(setup);
}

const shared = new Map<string, Judge>();

/**
 * Judges a submission. `problem` is the files of the problem's folder. Whatever the submission does gives a verdict;
 * a mistake in the problem rejects with an `invalid-argument` that names the file and the key. A failure of the judge
 * or its machine is no verdict either, and rejects with another code.
 *
 * ```js
 * const { verdict, cases } = await judge(problem, { 'solution.c': source });
 * ```
 */
export function judge(
  problem: ProblemFiles,
  files: TextFiles,
  options: JudgeOptions & JudgeSetup = {},
): Promise<Judgement> {
  const { clangUrl, workerUrl, urls } = options;
  const key = JSON.stringify([clangUrl, workerUrl, urls]);
  const warm = shared.get(key) ?? createJudge({ clangUrl, workerUrl, urls });
  shared.set(key, warm);
  return warm.judge(problem, files, options);
}
