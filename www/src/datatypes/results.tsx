/** The cards under the reader's code: the root's array, one item of the type, and each rank's part. */
import { bytes, whole } from '../ui/format.ts';
import { Failure, Notice } from '../ui/notice.tsx';
import { rankColour } from '../ui/rank.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Advice } from './advice.tsx';
import { CLASH, type Described, type Exploration, type Gather, LIMITS } from './gather.ts';
import { Grid, MOST_CELLS_ACROSS, Ruler } from './pictures.tsx';
import type { Setup } from './presets.ts';

const FIGURES: Record<string, (type: Described) => number> = {
  Size: ({ size }) => size,
  'Lower bound': ({ lb }) => lb,
  'Upper bound': ({ lb, extent }) => lb + extent,
  Extent: ({ extent }) => extent,
  'True extent': ({ trueExtent }) => trueExtent,
};

function OneItem({ item: { declared, type }, setup }: Exploration) {
  const types = Object.entries({ type: declared, ...(setup.resize && { resized: type }) });
  const { runs } = declared;
  return (
    <section class="card" aria-label="One item">
      <header>
        <h2>One item</h2>
        <span class="muted">
          Blocks are data. The bracket runs from the lower bound to where the next item starts.
        </span>
      </header>
      <Scroller label="The figures of the type">
        <table class="table measures">
          <thead>
            <tr>
              <th>In bytes</th>
              {Object.keys(FIGURES).map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {types.map(([label, described]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                {Object.entries(FIGURES).map(([name, figure]) => (
                  <td key={name}>{figure(described)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <div class="padded">
        {runs ? (
          <Ruler
            label="The bytes of one item"
            strips={types.map(([label, { lb, extent }]) => ({
              ...{ label, runs, lb, extent },
              colour: 'var(--muted)',
              origin: 0,
              note: `extent ${extent}`,
            }))}
          />
        ) : (
          <p class="muted">It has more than {whole(LIMITS.runs)} blocks, which are too many to draw.</p>
        )}
      </div>
    </section>
  );
}

function Parts({
  type,
  gather: { origins, parts, counts, displs, owners },
}: {
  type: Described;
  gather: Gather;
}) {
  const strips = origins.map((origin, rank) => ({
    origin,
    runs: parts[rank] ?? [],
    lb: type.lb,
    label: `rank ${rank}`,
    colour: rankColour(rank),
    extent: (counts[rank] ?? 0) * type.extent,
    note: `starts at ${displs[rank]} × ${type.extent} = ${origin}`,
  }));
  return (
    <section class="card" aria-label="Each rank’s part">
      <header>
        <h2>Each rank’s part</h2>
        <span class="muted">
          It starts at displacement × extent. The root’s {owners.length} bytes are shaded.
        </span>
      </header>
      <div class="padded">
        <Ruler label="The bytes of each rank’s part" strips={strips} buffer={owners.length} />
      </div>
    </section>
  );
}

function RootArray(gather: Gather) {
  const { rows, columns, byColumns } = gather.array;
  const drawn = Math.max(rows, columns) <= MOST_CELLS_ACROSS;
  return (
    <section class="card" aria-label="The root’s array">
      <header>
        <h2>{gather.refusal ? 'Where the parts would land' : 'The root’s array after the gather'}</h2>
      </header>
      {drawn && (
        <div class="padded">
          <Grid {...gather} />
        </div>
      )}
      <footer>
        {rows} × {columns}, stored by {byColumns ? 'columns' : 'rows'}.{' '}
        {drawn
          ? 'A cell has its sender’s colour, and a number is its offset in bytes.'
          : `It is drawn up to ${MOST_CELLS_ACROSS} rows and columns.`}
        {drawn && gather.owners.includes(CLASH) && ' A red cell would be written more than once.'}
      </footer>
    </section>
  );
}

function NoGather({ mistake, tooLarge }: Exploration) {
  if (mistake !== undefined) return <Failure error={mistake} />;
  return tooLarge ? (
    <Notice title="Too large to gather here">
      The array, and a rank’s part, may span {bytes(LIMITS.bytes)}, and a part may have {whole(LIMITS.runs)}{' '}
      blocks. The type’s figures hold all the same.
    </Notice>
  ) : (
    <Notice title="There is no array to gather into">
      <p>To see where each rank’s part lands, declare the root’s array:</p>
      <pre>{'const array = { rows: 6, columns: 6, of: MPI_INT };'}</pre>
    </Notice>
  );
}

export function Results({ of, onApply }: { of: Exploration; onApply(changes: Partial<Setup>): void }) {
  const { item, gather } = of;
  return (
    <>
      <div class="stack outcome">
        {gather ? (
          <>
            {gather.refusal && (
              <Notice tone="bad" title="The gather is refused">
                <p>{gather.refusal.message}</p>
              </Notice>
            )}
            <RootArray {...gather} />
          </>
        ) : (
          <NoGather {...of} />
        )}
      </div>
      <div class="stack bytes">
        {gather && <Advice item={item} gather={gather} onApply={onApply} />}
        <OneItem {...of} />
        {gather && <Parts type={item.type} gather={gather} />}
      </div>
    </>
  );
}
