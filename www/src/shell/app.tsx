/** The frame around every view. A view's code loads when it is first shown. */
import type { ComponentType } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useCurrentInSight } from '../ui/use-current-in-sight.ts';
import { NotIsolated, type Obstacle } from './isolation.tsx';
import { lastPlace } from './places.ts';
import { type Route, useRoute } from './route.ts';
import { ThemeButton } from './theme.tsx';

const views = new Map<string, [title: string, load: () => Promise<{ View: ComponentType<Route> }>]>([
  ['editor', ['Editor', () => import('../editor/view.tsx')]],
  ['scaling', ['Scaling', () => import('../scaling/view.tsx')]],
  ['demos', ['Demos', () => import('../demos/view.tsx')]],
  ['collectives', ['Collectives', () => import('../collectives/view.tsx')]],
  ['datatypes', ['Datatypes', () => import('../datatypes/view.tsx')]],
  ['exercises', ['Exercises', () => import('../exercises/view.tsx')]],
  ['room', ['Room', () => import('../room/view.tsx')]],
]);

function Current(route: Route) {
  const [title = 'Not found', load] = views.get(route.view) ?? [];
  const { value, error } = useAsync(async () => load?.(), []);
  useEffect(() => {
    document.title = `${title} · Tutti`;
  }, [title]);
  if (value) return <value.View {...route} />;
  return (
    <div class="page narrow">
      <Failure error={error} />
      {!load && (
        <Notice title="There is no such page">
          <a href="#/editor">Go to the editor</a>
        </Notice>
      )}
    </div>
  );
}

export function App({ obstacle }: { obstacle: Obstacle | undefined }) {
  const route = useRoute();
  const links = useCurrentInSight(route.view);
  const main = useRef<HTMLElement>(null);
  return (
    <>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header class="masthead">
        <a class="brand" href="#/editor">
          <img src="icon.svg" alt="" width="26" height="26" />
          <b>Tutti</b>
          <span>MPI in your browser</span>
        </a>
        <nav ref={links} aria-label="Views">
          {[...views].map(([name, [title]]) => (
            <a
              key={name}
              // The link of the view that is open leads to its first page.
              href={lastPlace(name, name === route.view ? '' : undefined)}
              aria-current={name === route.view ? 'page' : undefined}
            >
              {title}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main ref={main} tabIndex={-1}>
        {obstacle ? <NotIsolated obstacle={obstacle} /> : <Current key={route.view} {...route} />}
      </main>
    </>
  );
}
