/** What the ranks printed: merged in the order in which it arrived, or rank by rank. It is only ever text. */
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { whole } from '../ui/format.ts';
import { Rank } from '../ui/rank.tsx';
import type { Excerpt, Line } from './log.ts';

/** A rank with more lines than this scrolls by itself, so that the others stay in sight. */
const TALL_LINES = 8;
/** More ranks than this that have lost lines are not named one by one. */
const MAX_NAMED = 2;

/** Keeps the end in sight, until the reader scrolls away from it. */
function useFollowing(isEmpty: boolean) {
  const ref = useRef<HTMLElement>(null);
  const following = useRef(true);
  if (isEmpty) following.current = true;
  useLayoutEffect(() => {
    const pane = ref.current;
    if (!pane || !following.current) return;
    const report = pane.querySelector<HTMLElement>('.notice');
    const last = pane.querySelector<HTMLElement>('.line:last-child');
    // A long report is read from its start, and what many ranks returned must not hide what they printed.
    if (report) pane.scrollTop = report.offsetTop - 10;
    else
      pane.scrollTop = last ? last.offsetTop + last.offsetHeight - pane.clientHeight / 2 : pane.scrollHeight;
  });
  function onScroll({
    currentTarget: { scrollTop, scrollHeight, clientHeight },
  }: {
    currentTarget: HTMLElement;
  }) {
    following.current = scrollTop + clientHeight >= scrollHeight - 30;
  }
  return { ref, onScroll };
}

function OfRank({ rank, lines }: { rank: number; lines: Line[] }) {
  const following = useFollowing(false);
  const texts = lines.map(({ id, stream, text }) => (
    <pre key={id} class={stream}>
      {text}
    </pre>
  ));
  return (
    <section aria-label={`Rank ${rank}`}>
      <Rank rank={rank} />
      {lines.length > TALL_LINES ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <section class="tall scroll" aria-label={`Lines of rank ${rank}`} tabIndex={0} {...following}>
          {texts}
        </section>
      ) : (
        <div>{texts}</div>
      )}
    </section>
  );
}

function ByRank({ lines }: { lines: Line[] }) {
  const ranks = [...new Set(lines.map(({ rank }) => rank))].sort((a, b) => a - b);
  return (
    <div class="by-rank">
      {ranks.map((rank) => (
        <OfRank key={rank} rank={rank} lines={lines.filter((line) => line.rank === rank)} />
      ))}
    </div>
  );
}

/** Says which ranks have lost lines. */
export function Cuts({ cut }: Pick<Excerpt, 'cut'>) {
  const [first] = cut;
  if (!first) return null;
  const each = cut.map(({ rank, printed }) => `rank ${rank}’s ${whole(printed)}`);
  const which =
    cut.length > MAX_NAMED ? `each of ${cut.length} ranks that printed more` : each.join(' and of ');
  return (
    <footer class="cuts">
      The last {whole(first.kept)} lines of {which}.
    </footer>
  );
}

/** `children` follow the output: how the job ended. */
export function Output({
  lines,
  merged,
  children,
}: {
  lines: Line[];
  merged: boolean;
  children: ComponentChildren;
}) {
  const following = useFollowing(lines.length === 0);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="output scroll" aria-label="Output" tabIndex={0} {...following}>
      {merged ? (
        <div>
          {lines.map(({ id, rank, stream, text }) => (
            <div key={id} class="line">
              <Rank rank={rank} />
              <pre class={stream}>{text}</pre>
            </div>
          ))}
        </div>
      ) : (
        <ByRank lines={lines} />
      )}
      {children}
    </section>
  );
}
