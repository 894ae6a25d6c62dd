/** Ties a membership to this page's job. It ends with the view. */
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Network } from 'tutti-mpi/webrtc';
import { MAX_RANKS } from '../editor/draft.ts';
import { type JobState, useJob } from '../editor/use-job.ts';
import { integer, useSettings } from '../shell/settings.ts';
import { type Entry, Membership, OWNER } from './membership.ts';
import { type Activity, percentOf, problemOf } from './messages.ts';

/** What a guest's job fails with, though nothing has gone wrong. */
const STOPPED_BY_OWNER = `host ${OWNER} stopped the job`;

/** A job's error reaches every machine. It names a rank or a host unless it is this machine's own. */
function isOwn(error: unknown): boolean {
  const { code, rank, message } = Object(error);
  return rank === undefined && code !== 'deadlock' && !/^hosts? \d/.test(message);
}

function activityOf({ phase, python, error }: JobState): Activity | undefined {
  if (phase === 'idle' || phase === 'compiling') return undefined;
  if (phase === 'failed' && isOwn(error)) return { activity: phase, problem: problemOf(error) };
  if (phase === 'running' && python?.phase === 'load')
    return { activity: 'loadingPython', percent: percentOf(python) };
  return { activity: phase === 'running' && python?.phase === 'start' ? 'startingPython' : phase };
}

export function useMembership(name: string) {
  const [{ ranks }, change] = useSettings({ ranks: integer(2, 1, MAX_RANKS) });
  const [membership, setMembership] = useState<Membership>();
  const [, redraw] = useState({});
  const own = useJob();
  const wasStopped = Object(own.error).message === STOPPED_BY_OWNER;
  const job: typeof own = wasStopped ? { ...own, phase: 'stopped', error: undefined } : own;
  const latest = useRef({ job, ranks });
  latest.current = { job, ranks };

  const activity = activityOf(job);
  useEffect(() => activity && membership?.report(activity), [JSON.stringify(activity)]);
  useEffect(() => membership?.report({ name, ranks }), [name, ranks]);
  useEffect(() => () => membership?.leave(), [membership]);

  function enter(entry: Entry) {
    function startJob(network: Network) {
      const { job, ranks } = latest.current;
      return job.start({ ...entry.draft, ranks }, network);
    }
    job.clear();
    setMembership(
      new Membership(entry, { name, ranks }, { redraw: () => redraw({}), startJob, stopJob: job.stop }),
    );
  }
  const inside = membership?.isOver === false ? membership : undefined;
  return {
    membership,
    inside,
    enter,
    job,
    wasStopped,
    ranks,
    setRanks: (ranks: number) => change({ ranks }),
  };
}

export type RoomState = ReturnType<typeof useMembership>;
