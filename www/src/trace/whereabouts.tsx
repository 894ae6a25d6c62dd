/** Says where each rank was when its job was stopped. Ranks that were at the same place share a line. */
import './trace.css';
import { useMemo } from 'preact/hooks';
import type { Trace } from 'tutti-mpi';
import { Notice } from '../ui/notice.tsx';
import { Rank } from '../ui/rank.tsx';
import { type Arrangement, arrangementOf } from './lanes.ts';
import { type Sources, whereabouts } from './words.ts';

function placesOf(rank: number, arrangement: Arrangement, sources: Sources): string[] {
  const { end, unfinished } = arrangement.trace.summary.ranks[rank] ?? {};
  if (!unfinished) return ['finished'];
  const lasts = arrangement.lanes
    .filter((lane) => lane.rank === rank && lane.threads.at(-1)?.end === end)
    .flatMap(({ stretches }) => stretches.at(-1) ?? []);
  if (lasts.length === 0) return ['starting'];
  return [...Map.groupBy(lasts, (last) => whereabouts(last, arrangement, sources))].map(([place, those]) => {
    const threads = those.flatMap(({ thread }) => thread ?? []);
    return threads.length > 0
      ? `thread${threads.length > 1 ? 's' : ''} ${threads.join(', ')}: ${place}`
      : place;
  });
}

export function Whereabouts({ trace, sources }: { trace: Trace; sources: Sources }) {
  const groups = useMemo(() => {
    const arrangement = arrangementOf(trace);
    return Map.groupBy(trace.summary.ranks.keys(), (rank) => placesOf(rank, arrangement, sources).join('\n'));
  }, [trace]);
  return (
    <Notice title="Where each rank was when you pressed Stop">
      <ul class="whereabouts">
        {[...groups].map(([place, ranks]) => (
          <li key={place}>
            <span>
              {ranks.map((rank) => (
                <Rank key={rank} rank={rank} />
              ))}
            </span>{' '}
            <p>{place}</p>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
