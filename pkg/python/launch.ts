// Prepares a Python program on the thread that starts the job.

import { TuttiError } from '../error.ts';
import { Count, newCounts } from '../guest/counts.ts';
import { checkArgs, JobFiles } from '../guest/files/job.ts';
import type { FileCall } from '../guest/files/remote.ts';
import type { Streams } from '../guest/files/streams.ts';
import { type Files, resolvePath } from '../guest/files/system.ts';
import { isA, isBytes } from '../values/realm.ts';
import type { Launch } from '../worker/runtime.ts';
import { Downloads } from './download.ts';
import { addressOf, diskPath, findPyodide } from './environment.ts';
import type { LaunchedPython, Ready } from './protocol.ts';
import { loadPackages } from './wheels.ts';

/** How far a Python job has come: downloading, with numbers in bytes; starting its interpreters; running. */
export type PythonProgress = { phase: 'load'; loaded: number; total: number } | { phase: 'start' | 'run' };

/** A Python program that uses mpi4py, and what surrounds it. */
export interface PythonProgram {
  /** Its text, or the bytes of its file. */
  python: string | Uint8Array;
  /** Its file's name, and `sys.argv[0]`. By default `program.py`. */
  name?: string | undefined;
  /** Added to `os.environ`. */
  env?: Record<string, string> | undefined;
  /** The files in its current folder, such as its own modules. They are in memory, and shared by the ranks of a machine. */
  files?: Files | undefined;
  /** When the job ends, however it does, receives the files that it wrote there. */
  onFiles?: ((written: Record<string, Uint8Array>) => void) | undefined;
  /** In Node, a real folder to start in, in place of `files`. The rest of the disk is within reach too. */
  folder?: string | undefined;
  /** Packages such as NumPy. Each is the path or address of a wheel, or of a folder of them. */
  wheels?: string | URL | (string | URL)[] | undefined;
  /** The folder of the package `pyodide`. By default it is sought beside this package. */
  pyodideUrl?: string | URL | undefined;
  onProgress?: ((progress: PythonProgress) => void) | undefined;
  /** The URL of a copy of `tutti-mpi/python-runner.js`, where a Content-Security-Policy forbids scripts from `blob:`. */
  runnerUrl?: string | URL | undefined;
  /** @internal The command's own. */
  streams?: Streams | undefined;
}

/** The current folder of a job whose files are in memory. It is not the root, since Python lies in /lib. */
const HOME = '/job';
/** The modules that workers keep imported, each with what a program that uses it has in its text. */
const PRELOADS = { numpy: /\bnumpy\b/, 'numpy.random': /\b(np|numpy)\.random\b/ };

const invalid = (message: string) => new TuttiError('invalid-argument', message);

function preloadsOf(files: Files): string[] {
  const sources = Object.entries(files).filter(([name]) => name.endsWith('.py'));
  const texts = sources.map(([, each]) =>
    typeof each === 'string' ? each : new TextDecoder().decode(each.slice()),
  );
  return Object.entries(PRELOADS).flatMap(([name, use]) =>
    texts.some((text) => use.test(text)) ? name : [],
  );
}

/** @internal It would bring the engine into the published types. */
export async function launchPython(
  program: PythonProgram,
  ranks: number,
  signal: AbortSignal,
  args: unknown = [],
  stdin?: unknown,
): Promise<Launch> {
  const { python: source, name = 'program.py', env = {}, folder, runnerUrl, onProgress } = program;
  const wheels = [program.wheels ?? []].flat();
  checkArgs('Python', args, program);
  if (typeof source !== 'string' && !isBytes(source))
    throw invalid("python must be the program's text, or the bytes of its file");
  if (!wheels.every((place) => typeof place === 'string' || isA(place, 'URL')))
    throw invalid('wheels must be a path or an address, or an array of them');
  if (!Object.values(env).every((value) => typeof value === 'string'))
    throw invalid('the values of env must be strings');

  const downloads = new Downloads(signal, (loaded, total) => onProgress?.({ phase: 'load', loaded, total }));
  const [pyodide, packages, runner] = await Promise.all([
    findPyodide(program.pyodideUrl, downloads),
    loadPackages(wheels, downloads),
    runnerUrl === undefined
      ? import('script:./runner.ts').then((url) => url.default)
      : addressOf(runnerUrl).href,
  ]);
  const files = new JobFiles({ ...program, files: { [name]: source, ...program.files } }, stdin, HOME);
  const counts = newCounts();
  const launched: LaunchedPython = {
    pyodide,
    packages,
    preloads: preloadsOf({ ...program.files, '.py': source }),
    source,
    path: folder === undefined ? resolvePath(HOME, name) : diskPath(folder, name),
    folder: files.current?.path ?? HOME,
    args: [name, ...args],
    env,
    streams: files.streams,
    counts,
  };
  return {
    runner,
    program: launched,
    begin: () => void onProgress?.({ phase: 'start' }),
    onMessage(message, wake) {
      if (!(message as Ready).ready) files.serve(message as FileCall);
      else if (Atomics.add(counts, Count.ready, 1) === ranks - 1) onProgress?.({ phase: 'run' });
      wake();
    },
    close: () => files.close(),
  };
}
