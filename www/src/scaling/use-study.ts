/** Runs a scaling study. Its figures belong to one plan, and a change of that ends it. */
import { useEffect, useMemo } from 'preact/hooks';
import { TuttiError } from 'tutti-mpi';
import type { Progress } from 'tutti-mpi/cc';
import {
  argumentsFor,
  type NetworkName,
  type ScalingFigures,
  type ScalingPoint,
  scale,
} from 'tutti-mpi/scale';
import { buildDraft } from '../editor/build.ts';
import type { Draft } from '../editor/draft.ts';
import { useStateFor } from '../ui/use-state-for.ts';

/** Of each run's output. */
const MOST_CHARACTERS = 2000;
const MOST_REMEMBERED = 32;

/** All that the figures depend on. */
export interface Plan {
  draft: Draft;
  /** In ascending order. */
  ranks: number[];
  weak: boolean;
  network: NetworkName;
  speed: number;
  threads: number;
}

export interface Point extends ScalingFigures {
  output: string;
}

export interface StudyState {
  phase: 'idle' | 'compiling' | 'running' | 'finished' | 'failed' | 'stopped';
  points: Point[];
  progress?: Progress;
  error?: unknown;
}

export const excerpt = (text: string) =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

const pointOf = ({ stdout, stderr, written: _, ...figures }: ScalingPoint): Point => ({
  ...figures,
  output: excerpt(stdout + stderr),
});

/** Figures repeat exactly, so a finished study is shown again whenever its plan comes back. */
const finished = new Map<string, StudyState>();

function remember(key: string, state: StudyState): void {
  finished.set(key, state);
  for (const old of [...finished.keys()].slice(0, -MOST_REMEMBERED)) finished.delete(old);
}

async function study(plan: Plan, signal: AbortSignal, update: (changes: Partial<StudyState>) => void) {
  const { draft, ...model } = plan;
  const { scaled, files, options } = await buildDraft(draft, {
    signal,
    onProgress: (progress) => update({ phase: 'compiling', progress }),
  });
  if (!scaled) throw new Error('Only C, C++ and JavaScript can be studied.');
  update({ phase: 'running' });
  const points: Point[] = [];
  await scale(scaled, {
    ...model,
    files,
    stdin: options.stdin,
    args: (ranks) => argumentsFor(options.args, ranks),
    signal,
    onPoint(point) {
      points.push(pointOf(point));
      update({ points: [...points] });
    },
  });
}

export function useStudy(plan: Plan) {
  const key = JSON.stringify(plan);
  const [state, setState] = useStateFor<StudyState>(finished.get(key) ?? { phase: 'idle', points: [] }, [
    key,
  ]);
  const current = useMemo(() => ({ controller: new AbortController() }), [key]);
  useEffect(() => () => current.controller.abort(), [current]);

  async function start(): Promise<void> {
    current.controller.abort();
    current.controller = new AbortController();
    const { signal } = current.controller;
    let own: StudyState = { phase: 'running', points: [] };
    function update(changes: Partial<StudyState>) {
      own = { ...own, ...changes };
      if (!signal.aborted) setState(own);
    }
    update({});
    try {
      await study(plan, signal, update);
      update({ phase: 'finished' });
      remember(key, own);
    } catch (error) {
      // The function's name means nothing to a reader of the page.
      if (error instanceof TuttiError) error.message = error.message.replace(/^scale: /, '');
      update({ phase: 'failed', error });
    }
  }

  function stop(): void {
    current.controller.abort();
    setState({ phase: 'stopped', points: state.points });
  }

  return { ...state, busy: state.phase === 'compiling' || state.phase === 'running', start, stop };
}
