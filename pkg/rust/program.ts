/** Turns a `{ rust }` program into a module for the workers, on the thread that starts the job. */
import { TuttiError } from '../error.ts';
import { isA } from '../values/realm.ts';

/** What wasm-pack has built from a crate that uses the crate `tutti-mpi`. */
export interface RustModule {
  /** The URL of its JavaScript file, such as `pkg/pi.js`. */
  rust: URL;
}

export interface RustProgram extends RustModule {
  /** The function that each rank calls, with `args`. By default `main`. */
  entry?: string | undefined;
}

async function sourceOf(call: string, rust: unknown, ...rest: string[]): Promise<{ source: string }> {
  if (!isA(rust, 'URL') || !rust.pathname.endsWith('.js')) {
    throw new TuttiError(
      'invalid-argument',
      "`rust` is the URL object of the JavaScript file that wasm-pack wrote, as in new URL('pkg/pi.js', import.meta.url)",
    );
  }
  const loader = JSON.stringify((await import('script:./loader.ts')).default);
  const args = JSON.stringify([rust.href, ...rest]);
  return { source: `import { ${call} } from ${loader}; export default await ${call}(...${args});` };
}

export const jobModule = ({ rust, entry = 'main' }: RustProgram): Promise<{ source: string }> =>
  sourceOf('programOf', rust, entry);

export const serviceModule = ({ rust }: RustModule): Promise<{ source: string }> =>
  sourceOf('functionsOf', rust);
