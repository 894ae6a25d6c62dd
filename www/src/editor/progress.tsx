import type { PythonProgress } from 'tutti-mpi';
import type { Progress } from 'tutti-mpi/cc';

/** Where the site keeps the compiler. `tutti serve` and `npm run site` both put it there. */
export const clangUrl = new URL('clang/', location.href).href;

function Loading({ what, loaded, total }: { what: string; loaded: number; total: number }) {
  return (
    <span class="field">
      <progress aria-label={`Loading ${what}`} value={loaded} max={total} />
      Loading {what}, {Math.round(loaded / 1e6)} of {Math.round(total / 1e6)} MB
    </span>
  );
}

export function CompilerProgress({ progress }: { progress: Progress }) {
  if (progress.phase === 'load') return <Loading what="the compiler" {...progress} />;
  return <>{progress.phase === 'link' ? 'Linking…' : 'Compiling…'}</>;
}

export function RunProgress({ python }: { python: PythonProgress | undefined }) {
  if (python?.phase === 'load') return <Loading what="Python" {...python} />;
  return <>{python?.phase === 'start' ? 'Starting Python…' : 'Running…'}</>;
}
