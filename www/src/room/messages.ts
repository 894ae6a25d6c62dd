/** What the pages of a room tell each other. None of it is code, and all of it is checked on arrival. */
import { explain } from '../ui/explain.ts';

/** What a machine is doing. From `ready` on, it has built the program. */
export const ACTIVITIES = {
  loadingCompiler: 'Loading the compiler',
  building: 'Compiling…',
  unable: 'Cannot run the program',
  ready: 'Ready',
  loadingPython: 'Loading Python',
  startingPython: 'Starting Python…',
  running: 'Running…',
  finished: 'Done',
  failed: 'Failed',
  stopped: 'Stopped',
};

export const MAX_NAME_LENGTH = 40;
const MAX_PROBLEM_LENGTH = 300;

/** What a machine says of itself. */
export interface Report {
  name: string;
  ranks: number;
  activity: keyof typeof ACTIVITIES;
  /** Of what it is loading. */
  percent?: number | undefined;
  /** What has gone wrong, if that began on this machine. */
  problem?: string | undefined;
}

export type Activity = Pick<Report, 'activity' | 'percent' | 'problem'>;

export const percentOf = ({ loaded, total }: { loaded: number; total: number }): number =>
  Math.floor((100 * loaded) / Math.max(total, loaded, 1));

export const problemOf = (error: unknown): string =>
  explain(error).replace(/\n.*/s, '').slice(0, MAX_PROBLEM_LENGTH);

/** From the owner: build the program again if that has failed, or start a job now. */
export type Order = 'build' | 'start';

export const hasBuilt = (report: Report | undefined): boolean =>
  report !== undefined && !['loadingCompiler', 'building', 'unable'].includes(report.activity);

export function isReport(value: unknown): value is Report {
  const { name, ranks, activity, percent = 0, problem = '' } = Object(value);
  const isText = (text: unknown, most: number) => typeof text === 'string' && text.length <= most;
  return (
    isText(name, MAX_NAME_LENGTH) &&
    isText(problem, MAX_PROBLEM_LENGTH) &&
    [ranks, percent].every(Number.isInteger) &&
    typeof activity === 'string' &&
    Object.hasOwn(ACTIVITIES, activity)
  );
}
