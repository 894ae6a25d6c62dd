/** Judges a solution in this tab or on the server, and tells how far that has got. */
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Progress } from 'tutti-mpi/cc';
import { type CaseResult, createJudge, type Judgement } from 'tutti-mpi/judge';
import { clangUrl } from '../editor/progress.tsx';
import { useAsync } from '../ui/use-async.ts';
import type { Course, Exercise } from './types.ts';

export interface Request {
  /** The editor's text at that moment, and the name under which it is judged. */
  file: string;
  source: string;
  /** Files of the reader's own, in the place of that text. Only a server takes them. */
  uploads: File[] | undefined;
  samplesOnly: boolean;
}

interface Seen {
  cases: CaseResult[];
  total?: number;
  progress?: Progress;
  remote?: boolean;
}

/** A new `request` starts a judging, and `undefined` stops it. */
export function useJudging(course: Course, exercise: Exercise, request: Request | undefined) {
  const judge = useMemo(() => createJudge({ clangUrl }), []);
  useEffect(() => () => void judge.close(), []);
  const [seen, setSeen] = useState<Seen>({ cases: [] });

  function judgeNow(request: Request, signal: AbortSignal): Promise<Judgement> | undefined {
    const { file, source, uploads, samplesOnly } = request;
    if (!uploads && exercise.package && (samplesOnly || !course.submit)) {
      return judge.judge(
        exercise.package,
        { [file]: source },
        {
          signal,
          samplesOnly,
          onProgress: (progress) => setSeen({ cases: [], progress }),
          onCase: (result, total) => setSeen(({ cases }) => ({ cases: [...cases, result], total })),
        },
      );
    }
    setSeen({ cases: [], remote: true });
    return course.submit?.(exercise.name, uploads ?? [new File([source], file)], samplesOnly, signal);
  }

  const { value, error, busy } = useAsync(
    async (signal) => {
      setSeen({ cases: [] });
      const judgement = request && (await judgeNow(request, signal));
      return { request, judgement };
    },
    [request],
  );
  // The last outcome stays while the next is on its way.
  const judgement = value?.request === request ? value?.judgement : undefined;
  return {
    ...seen,
    judgement,
    cases: judgement?.cases ?? seen.cases,
    error: busy ? undefined : error,
    judging: busy && request !== undefined,
  };
}
