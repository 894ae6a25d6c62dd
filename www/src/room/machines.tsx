/** What each machine of a room is doing. */
import { OWNER } from './membership.ts';
import { ACTIVITIES, type Report } from './messages.ts';

function Activity({ activity, percent = 0, problem }: Report) {
  return (
    <span class={`status ${activity === 'unable' ? 'failed' : activity}`}>
      {activity === 'loading' && <progress aria-label={ACTIVITIES.loading} value={percent} max={100} />}{' '}
      {ACTIVITIES[activity]}
      {activity === 'loading' && `, ${percent}%`}
      {activity === 'unable' && `: ${problem}`}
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
              <span class="muted">{report.ranks === 1 ? '1 rank' : `${report.ranks} ranks`}</span>
              <Activity {...report} />
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
