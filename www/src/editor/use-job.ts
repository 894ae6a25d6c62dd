/** Compiles and runs a draft, and keeps all that a view shows of it. One job runs at a time. */
import { useEffect, useRef, useState } from 'preact/hooks';
import {
  type JobResult,
  type OutputOrigin,
  type PythonProgress,
  run,
  type Trace,
  type Warning,
} from 'tutti-mpi';
import type { Progress } from 'tutti-mpi/cc';
import type { Network } from 'tutti-mpi/webrtc';
import { usePreference } from '../storage.ts';
import { buildDraft } from './build.ts';
import { type Draft, isCompiled } from './draft.ts';
import { Log } from './log.ts';
import { compilerMarks, failureMarks, type Mark, reportMarks } from './marks.ts';
import { WarmWorld } from './python.ts';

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
  python?: PythonProgress;
  /** The compiler's warnings. */
  diagnostics?: string;
  /** Says which sources were compiled, if others were left out. */
  note?: string | undefined;
  /** The files that it wrote. */
  written?: Record<string, Uint8Array>;
  /** The files that it could not open. */
  missing?: string[];
  result?: JobResult;
  error?: unknown;
  trace?: Trace | undefined;
  seconds?: number;
}

const idle = (): JobState => ({ phase: 'idle', log: new Log(), marks: [] });

/** As they end rank 0's `stderr`. */
export const warningsText = (warnings: Warning[]) =>
  warnings.map(({ code, message }) => `warning[${code}]: ${message}`).join('\n');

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
  const [python] = useState(() => new WarmWorld());
  useEffect(
    () => () => {
      stop();
      python.close();
    },
    [],
  );

  /** Stops the job, and forgets it. */
  function clear(): void {
    stop();
    current.current = null;
    setState(idle);
  }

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
    let began = 0;
    function onPythonProgress(python: PythonProgress) {
      // The time that Python takes to start is not the program's.
      began = performance.now();
      update({ python });
    }
    update({ phase: isCompiled(draft.language) ? 'compiling' : 'running' });
    try {
      const { program, options, diagnostics, note } = await buildDraft(draft, {
        ...(!network && { signal }),
        onProgress: (progress) => update({ phase: 'compiling', progress }),
        onPythonProgress,
        onFiles: (written, missing) => update({ written, missing }),
      });
      update({ phase: 'running', diagnostics, note, marks: compilerMarks(diagnostics) });
      began = performance.now();
      const { ranks, extended, ...inputs } = options;
      const jobOptions = {
        ...inputs,
        signal,
        trace: tracing && { maxEvents: MAX_EVENTS },
        onTrace: (trace: Trace) => update({ trace }),
        onOutput: collector(own.log, update),
      };
      const isWarm = draft.language === 'py' && !network;
      if (!isWarm) python.close();
      const result = await (isWarm
        ? (await python.of(ranks)).run(program, jobOptions)
        : run(program, { ...jobOptions, ranks, extended, network }));
      // They have a place of their own, where they do not push the output out of sight.
      if (result.warnings?.length) own.log.retract(warningsText(result.warnings), 0);
      const warnings = result.warnings?.flatMap(({ report }) => reportMarks(report, 'warning')) ?? [];
      const seconds = (performance.now() - began) / 1000;
      update({ phase: 'finished', result, seconds, marks: [...own.marks, ...warnings] });
    } catch (error) {
      if (signal.aborted) return update({ phase: 'stopped' });
      update({ phase: 'failed', error, marks: [...own.marks, ...failureMarks(error)] });
    }
  }

  const busy = state.phase === 'compiling' || state.phase === 'running';
  return { ...state, busy, start, stop, clear, tracing, setTracing };
}

export type Job = ReturnType<typeof useJob>;
