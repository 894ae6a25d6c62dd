/** What `tutti run` does for Python, which sees the disk as it would under mpiexec. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { PythonProgram, PythonProgress } from '../python/launch.ts';
import { ownStreams } from './c-streams.ts';
import { showStatus } from './streams.ts';

export interface PythonFlags {
  dir?: string;
  wheels?: string[];
}

function describe(progress: PythonProgress): string {
  if (progress.phase !== 'load') return progress.phase === 'start' ? 'starting Python...' : '';
  return `downloading wheels: ${Math.floor((100 * progress.loaded) / progress.total)}%`;
}

export function loadPython(path: string, { dir, wheels }: PythonFlags): PythonProgram {
  return {
    python: readFileSync(path),
    name: dir === undefined ? path : resolve(path),
    env: { ...(process.env as Record<string, string>) },
    folder: dir ?? '.',
    wheels,
    streams: ownStreams(),
    onProgress: (progress) => showStatus(describe(progress)),
  };
}
