/** A trace, as a timeline or as traffic. */
import './trace.css';
import type { Trace } from 'tutti-mpi';
import { choice, useSettings } from '../shell/settings.ts';
import { IconButton, Segments, Toggle } from '../ui/controls.tsx';
import { download } from '../ui/download.ts';
import { plural } from '../ui/format.ts';
import { arrangementOf } from './lanes.ts';
import { Timeline } from './timeline.tsx';
import { Traffic } from './traffic.tsx';
import type { Sources } from './words.ts';

const TABS = { timeline: 'Timeline', traffic: 'Traffic' };

async function save(trace: Trace): Promise<void> {
  const { toChromeTrace } = await import('tutti-mpi/trace');
  download('trace.json', new Blob([JSON.stringify(toChromeTrace(trace))], { type: 'application/json' }));
}

interface Props {
  trace: Trace | undefined;
  sources: Sources | undefined;
  /** Whether the next run is traced. */
  tracing: boolean;
  onTracing(tracing: boolean): void;
}

export function TracePane({ trace, sources, tracing, onTracing }: Props) {
  const [{ trace: tab }, change] = useSettings({ trace: choice('timeline', TABS) });
  return (
    <div class="card trace">
      <header>
        <Segments
          label="View of the trace"
          value={tab}
          options={TABS}
          onChange={(trace) => change({ trace })}
        />
        {trace && (
          <span class="muted">
            {plural(trace.calls.length, 'call')}, {plural(trace.messages.length, 'message')}
            {trace.dropped > 0 && `; the first ${plural(trace.dropped, 'event')} did not fit`}
          </span>
        )}
        <div class="field push">
          <Toggle
            label="Trace"
            value={tracing}
            onChange={onTracing}
            hint="Tracing slows each call, so switch it off to time a program"
          />
          {trace && (
            <IconButton
              class="small quiet"
              icon="save"
              label="Save for Perfetto"
              onClick={() => save(trace)}
            />
          )}
        </div>
      </header>
      {trace && sources ? (
        tab === 'timeline' ? (
          <Timeline arrangement={arrangementOf(trace)} sources={sources} />
        ) : (
          <Traffic trace={trace} />
        )
      ) : (
        <p class="empty">
          {tracing
            ? 'When a run ends, or you stop it, its calls and messages appear here.'
            : 'Tracing is off, so programs run at full speed.'}
        </p>
      )}
    </div>
  );
}
