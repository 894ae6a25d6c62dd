/** Compiles and runs a draft, and keeps all that a view shows of it. One job runs at a time. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { type JobResult, type OutputOrigin, run, type Trace } from 'tutti-mpi';
import type { Progress } from 'tutti-mpi/cc';
import type { Network } from 'tutti-mpi/webrtc';
import { usePreference } from '../storage.ts';
import { buildDraft } from './build.ts';
import type { Draft } from './draft.ts';
import { Log } from './log.ts';
import { compilerMarks, failureMarks, type Mark, reportMarks } from './marks.ts';

/** Beyond this, ranks forget their oldest events, and the timeline says so. */
const MAX_EVENTS = 250_000;
const FRAME_MS = 50;

export interface JobState {
  phase: 'idle' | 'compiling' | 'running' | 'finished' | 'failed' | 'stopped';
  log: Log;
  marks: Mark[];
  /** What ran. */
  draft?: Draft;
  progress?: Progress;
  /** The compiler's warnings. */
  diagnostics?: string;
  result?: JobResult;
  error?: unknown;
  trace?: Trace | undefined;
  seconds?: number;
}

const idle = (): JobState => ({ phase: 'idle', log: new Log(), marks: [] });

type Update = (changes?: Partial<JobState>) => void;

/** Redraws soon after output. A flood of it is held back now and then, so that Stop can still be pressed. */
function collector(log: Log, update: Update) {
  let due: number | undefined;
  return (text: string, origin: OutputOrigin) => {
    log.append(text, origin);
    if (due === undefined) {
      due = performance.now() + FRAME_MS;
      setTimeout(() => {
        due = undefined;
        update();
      }, FRAME_MS);
    }
    return performance.now() > due ? new Promise((resume) => setTimeout(resume)) : undefined;
  };
}

export function useJob() {
  const [state, setState] = useState(idle);
  const [tracing, setTracing] = usePreference('tracing', true, (value) => typeof value === 'boolean');
  const current = useRef<AbortController>(null);
  const stop = () => current.current?.abort();
  useEffect(() => stop, []);

  /** Machines count their jobs, so with a `network` even a job that was stopped meanwhile must reach `run`. */
  async function start(draft: Draft, network?: Network): Promise<void> {
    stop();
    const controller = new AbortController();
    const { signal } = controller;
    current.current = controller;
    let own: JobState = { ...idle(), draft };
    const update: Update = (changes) => {
      own = { ...own, ...changes };
      if (current.current === controller) setState(own);
    };
    const file = draft.main;
    try {
      const { program, options, diagnostics } = await buildDraft(draft, {
        ...(!network && { signal }),
        onProgress: (progress) => update({ phase: 'compiling', progress }),
      });
      update({ phase: 'running', diagnostics, marks: compilerMarks(diagnostics, file) });
      const began = performance.now();
      const result = await run(program, {
        ...options,
        signal,
        network,
        trace: tracing && { maxEvents: MAX_EVENTS },
        onTrace: (trace) => update({ trace }),
        onOutput: collector(own.log, update),
      });
      const warnings = result.warnings?.flatMap(({ report }) => reportMarks(report, file, 'warning')) ?? [];
      const seconds = (performance.now() - began) / 1000;
      update({ phase: 'finished', result, seconds, marks: [...own.marks, ...warnings] });
    } catch (error) {
      if (signal.aborted) return update({ phase: 'stopped' });
      update({ phase: 'failed', error, marks: [...own.marks, ...failureMarks(error, file)] });
    }
  }

  const busy = state.phase === 'compiling' || state.phase === 'running';
  return { ...state, busy, start, stop, tracing, setTracing };
}

export type Job = ReturnType<typeof useJob>;
