/** Finds an optional peer dependency, in Node. */
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** The path of the package's entry, if it is installed. */
export function resolvePeer(name: string): string | undefined {
  // The current folder counts too, since `npx` and a global install keep this package elsewhere.
  for (const from of [import.meta.url, pathToFileURL(`${process.cwd()}/`)]) {
    try {
      return createRequire(from).resolve(name);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  return undefined;
}
