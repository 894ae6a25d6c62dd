// Where Node finds the compiler: the twin of `environment.ts`.

import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { TuttiError } from '../error.ts';
import type * as Browser from './environment.ts';
import { INSTALL_CLANG } from './protocol.ts';

export const baseUrl: typeof Browser.baseUrl = () => pathToFileURL(`${process.cwd()}/`).href;

export const installedClang: typeof Browser.installedClang = () => {
  // The current folder counts too, since `npx` and a global install keep this package elsewhere.
  for (const from of [import.meta.url, baseUrl()]) {
    try {
      const entry = pathToFileURL(createRequire(from).resolve('@yowasp/clang'));
      return new URL('llvm.core.wasm', entry).href;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  throw new TuttiError(
    'startup-failed',
    `the C compiler (100 MB) is not installed; add it with: ${INSTALL_CLANG}`,
  );
};
