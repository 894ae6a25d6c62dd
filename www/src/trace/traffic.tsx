/** Who sent how much to whom, and how much of its time each rank computed. */
import type { Trace } from 'tutti-mpi';
import { choice, useSettings } from '../shell/settings.ts';
import { Segments } from '../ui/controls.tsx';
import { bytes, range, whole } from '../ui/format.ts';
import { Rank, RankBars } from '../ui/rank.tsx';

/** With more ranks than this, a cell has only its shade and its tooltip. */
const MOST_WITH_TEXT = 8;
const MEASURES = { bytes: 'Bytes', messages: 'Messages' };

export function Traffic({ trace: { ranks, messages, summary } }: { trace: Trace }) {
  const [{ measure }, change] = useSettings({ measure: choice('bytes', MEASURES) });
  const matrix = summary[measure];
  const most = Math.max(1, ...matrix.map((row) => Math.max(...row)));
  const show = measure === 'bytes' ? bytes : whole;
  const dense = ranks > MOST_WITH_TEXT;
  return (
    <>
      <div class="traffic scroll padded">
        <table
          class={dense ? 'matrix dense' : 'matrix'}
          aria-label={`${measure} from the rank of each row to the rank of each column`}
        >
          <tbody>
            <tr>
              <td />
              {range(ranks).map((to) => (
                <th key={to} scope="col">
                  <Rank rank={to} />
                </th>
              ))}
            </tr>
            {matrix.map((row, from) => (
              <tr key={from}>
                <th scope="row">
                  <Rank rank={from} />
                </th>
                {row.map((amount, to) => (
                  <td
                    key={to}
                    title={`${from} → ${to}: ${show(amount)}`}
                    style={{
                      background: `color-mix(in srgb, var(--accent) ${amount && 12 + ((dense ? 88 : 36) * amount) / most}%, var(--page))`,
                    }}
                  >
                    {amount > 0 && <span class={dense ? 'unseen' : undefined}>{show(amount)}</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        <div class="stack">
          <h3>Time spent computing</h3>
          <RankBars
            bars={summary.ranks.map(({ computing, waiting }, rank) => {
              const share = computing / (computing + waiting) || 0;
              return { rank, share, label: `${Math.round(100 * share)}%` };
            })}
          />
        </div>
      </div>
      <footer class="row">
        <span>
          Rows send and columns receive, inside collectives too.
          {messages.some(({ direct }) => direct) && ' A get counts in the row of the rank that made it.'}
        </span>
        <div class="push field">
          <Segments
            label="Measure"
            value={measure}
            options={MEASURES}
            onChange={(measure) => change({ measure })}
          />
        </div>
      </footer>
    </>
  );
}
