/** Ties a membership to this page's job. It ends with the view. */
import { useEffect, useRef, useState } from 'preact/hooks';
import { useJob } from '../editor/use-job.ts';
import { type Entry, Membership, OWNER } from './membership.ts';
import type { Report } from './messages.ts';

/** What a guest's job fails with, though nothing has gone wrong. */
const STOPPED_BY_OWNER = `host ${OWNER} stopped the job`;

export function useMembership({ name, ranks }: Pick<Report, 'name' | 'ranks'>) {
  const [membership, setMembership] = useState<Membership>();
  const [, redraw] = useState({});
  const job = useJob();
  const latest = useRef({ job, ranks });
  latest.current = { job, ranks };

  useEffect(() => () => membership?.leave(), [membership]);
  useEffect(() => membership?.report({ name, ranks }), [name, ranks]);

  const wasStopped = Object(job.error).message === STOPPED_BY_OWNER;
  const phase = wasStopped ? 'stopped' : job.phase;
  useEffect(() => {
    if (phase !== 'idle' && phase !== 'compiling') membership?.report({ activity: phase });
  }, [phase]);

  function enter(entry: Entry) {
    setMembership(
      new Membership(
        entry,
        { name, ranks },
        {
          redraw: () => redraw({}),
          startJob: (network) =>
            latest.current.job.start({ ...entry.draft, ranks: latest.current.ranks }, network),
          stopJob: job.stop,
        },
      ),
    );
  }
  const inside = membership?.isOver === false ? membership : undefined;
  return {
    membership,
    inside,
    enter,
    wasStopped,
    job: { ...job, phase, error: wasStopped ? undefined : job.error },
  };
}
