/** What each machine of a room is doing. */
import { plural } from '../ui/format.ts';
import { OWNER } from './membership.ts';
import { ACTIVITIES, type Report } from './messages.ts';

function Activity({ activity, percent, problem }: Report) {
  const text = ACTIVITIES[activity];
  return (
    <span class={`status ${activity === 'unable' ? 'failed' : activity}`}>
      {percent !== undefined && <progress aria-label={text} value={percent} max={100} />} {text}
      {percent !== undefined && `, ${percent}%`}
      {problem && `: ${problem}`}
    </span>
  );
}

export function Machines({ reports }: { reports: (Report | undefined)[] }) {
  return (
    <ul class="machines" aria-label="Machines">
      {reports.map((report, host) => (
        <li key={host}>
          <b>
            Machine {host}
            {host === OWNER ? ' · owner' : report?.name && ` · ${report.name}`}
          </b>
          {report && (
            <>
              <span class="muted">{plural(report.ranks, 'rank')}</span>
              <Activity {...report} />
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
