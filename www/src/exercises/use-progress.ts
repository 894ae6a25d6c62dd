/** Which exercises the reader has solved, and their best scores. Each change is made to what is stored at that moment. */
import type { Judgement } from 'tutti-mpi/judge';
import { useStored } from '../storage.ts';
import type { Course } from './types.ts';

type Score = [name: string, score: number];

const isList = (value: unknown): value is string[] => Array.isArray(value);
const isScores = (value: unknown): value is Score[] =>
  Array.isArray(value) && value.every((entry) => Number.isFinite(entry?.[1]));

export function useProgress(course: Course) {
  // Practice at the same address solves none of a teacher's problems.
  const suffix = course.submit ? '-online' : '';
  const [solved, setSolved] = useStored<string[]>(`solved${suffix}`, [], isList);
  const [scores, setScores] = useStored<Score[]>(`scores${suffix}`, [], isScores);

  /** Takes a judgement of all the cases. */
  function record(name: string, { verdict, score, maxScore }: Judgement): void {
    if (verdict === 'AC') setSolved((latest) => [...new Set([...latest, name])]);
    // Without full marks, a lower score may be the better one.
    if (score === undefined || maxScore === undefined) return;
    setScores((latest) => {
      const best = new Map(latest);
      return [...best.set(name, Math.max(score, best.get(name) ?? score))];
    });
  }
  return { solved, bestScores: new Map(scores), record };
}

export type Progress = ReturnType<typeof useProgress>;
