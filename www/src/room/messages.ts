/** What the pages of a room tell each other. None of it is code, and all of it is checked on arrival. */

/** What a machine is doing. From `ready` on, it has built the program. */
export const ACTIVITIES = {
  loading: 'Loading the compiler',
  building: 'Compiling…',
  unable: 'Cannot run the program',
  ready: 'Ready',
  running: 'Running…',
  finished: 'Done',
  failed: 'Failed',
  stopped: 'Stopped',
};

export const MAX_NAME_LENGTH = 40;
export const MAX_PROBLEM_LENGTH = 300;

/** What a machine says of itself. */
export interface Report {
  name: string;
  ranks: number;
  activity: keyof typeof ACTIVITIES;
  /** Of the compiler, while it is `loading`. */
  percent?: number;
  /** Why it is `unable`. */
  problem?: string;
}

/** From the owner: build the program again if that has failed, or start a job now. */
export type Order = 'build' | 'start';

export const hasBuilt = (report: Report | undefined): boolean =>
  report !== undefined && !['loading', 'building', 'unable'].includes(report.activity);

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
