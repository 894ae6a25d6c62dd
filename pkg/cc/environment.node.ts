// Where Node finds the compiler: the twin of `environment.ts`.

import { pathToFileURL } from 'node:url';
import { TuttiError } from '../error.ts';
import { resolvePeer } from '../peer.ts';
import type * as Browser from './environment.ts';
import { INSTALL_CLANG } from './protocol.ts';

export const baseUrl: typeof Browser.baseUrl = () => pathToFileURL(`${process.cwd()}/`).href;

export const installedClang: typeof Browser.installedClang = () => {
  const entry = resolvePeer('@yowasp/clang');
  if (entry) return new URL('llvm.core.wasm', pathToFileURL(entry)).href;
  throw new TuttiError(
    'startup-failed',
    `the C compiler (100 MB) is not installed; add it with: ${INSTALL_CLANG}`,
  );
};
