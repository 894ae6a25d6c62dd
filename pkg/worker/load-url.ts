/** Imports a module by its URL inside a worker, and says so if it is not to be had. */
import { messageOf, TuttiError } from '../error.ts';
import { importModule } from './modules.ts';

/** How Node, then Chromium and Firefox, then Safari say that a module is not to be had. */
const NOT_LOADED = /^Cannot find (module|package)|dynamically imported module|^Importing a module script/;

export async function importUrl(url: string): Promise<Record<string, unknown>> {
  try {
    return await importModule(url);
  } catch (error) {
    if (!NOT_LOADED.test(messageOf(error))) throw error;
    throw new TuttiError(
      'startup-failed',
      `could not load ${url}, or a module it imports: ${messageOf(error)}`,
    );
  }
}
