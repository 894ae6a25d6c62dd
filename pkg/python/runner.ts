// Runs a Python program as one rank of a job.

import { TuttiError } from '../error.ts';
import { Count, count, giveUp } from '../guest/counts.ts';
import { mpiFiles } from '../guest/files/mpi.ts';
import { resolvePath } from '../guest/files/system.ts';
import { openMpi } from '../guest/mpi.ts';
import { isStackOverflow } from '../guest/overflow.ts';
import { formatFrames } from '../guest/stack.ts';
import { filesOf, hostnameOf, inputOf, warnOnce } from '../guest/surroundings.ts';
import type { Runner, Runtime } from '../worker/runtime.ts';
import { Interpreter, type Outcome, type Surroundings, type Uncaught } from './interpreter.ts';
import { downloadCommand, type LaunchedPython, type Ready } from './protocol.ts';

/** This worker's, between jobs. */
let idle: Interpreter | undefined;

function surroundingsOf(runtime: Runtime, { streams }: LaunchedPython): Surroundings {
  const { files, input } = filesOf(runtime);
  const read = inputOf(runtime, input);
  let position: number | undefined;
  return {
    files,
    read(length) {
      if (runtime.rank !== 0 || streams.stdin !== 'file') return read(length);
      position ??= input.start();
      const data = read(length, position);
      position += data.length;
      return data;
    },
    write: (stream, data) => runtime.write(stream, data),
    sleep: (milliseconds) => runtime.sleep(milliseconds),
  };
}

function errorOf({ summary, traceback, place, isSyntax, missing }: Uncaught, rank: number): TuttiError {
  const project = missing?.includes('.') ? undefined : missing;
  const notes = project
    ? [
        `if ${project} is a package, get it with \`${downloadCommand(project)}\`, and give that folder as the wheels`,
      ]
    : [];
  const labels = place ? [{ rank, call: '', ...place, text: 'failed here' }] : [];
  const message = [summary, traceback, ...notes.map((note) => `note: ${note}`)].join('\n');
  const report = { summary, labels, notes };
  return new TuttiError(isSyntax ? 'compile-error' : 'rank-failed', message, { rank, exitCode: 1, report });
}

/** Python's ways of ending that pass none of its handlers. */
function outcomeOf(runtime: Runtime, run: () => Outcome): Outcome {
  try {
    return run();
  } catch (error) {
    const { name, status } = Object(error);
    if (name === 'ExitStatus') return { status };
    if (error instanceof WebAssembly.RuntimeError) runtime.engine.throwTrapCause();
    if (!isStackOverflow(error)) throw error;
    throw new TuttiError('rank-failed', 'stack overflow: Python recursed too deeply through code in C');
  }
}

const runPython: Runner<LaunchedPython> = async (runtime, launched) => {
  const { rank, localSize } = runtime;
  const { packages, counts } = launched;
  const { files, bulk } = filesOf(runtime);
  const hostname = hostnameOf(runtime);
  const mpi = openMpi(runtime, packages.extension, {
    hostname,
    files: mpiFiles(files, bulk, (name) => resolvePath(python.currentFolder, name)),
    warnOnce: (text) => warnOnce(runtime, counts, text),
    windows: 'Python ranks cannot share memory',
    place: () => python.callers()[0],
    fail(error): never {
      python.flush();
      if (error.exitCode !== undefined) giveUp(counts, localSize);
      const frames = error.report?.labels.length ? [] : python.callers();
      if (frames.length > 0) error.message += `\n${formatFrames(frames)}`;
      return runtime.fail(error);
    },
  });

  const surroundings = surroundingsOf(runtime, launched);
  const kept = idle?.packagesId === packages.id ? idle : undefined;
  idle = undefined;
  const python: Interpreter = kept ?? (await Interpreter.start(launched, mpi.imports, surroundings));
  python.prepare(surroundings, launched.preloads);
  // Ranks take seconds to start, and not equally long. A program that times itself should not see that.
  runtime.notify({ ready: true } satisfies Ready);
  runtime.waitUntil(() => Atomics.load(counts, Count.ready) === localSize);
  mpi.attach(python.guest);

  let canReset = false;
  const { status, exception } = outcomeOf(runtime, () => {
    const outcome = python.run(launched, rank, hostname);
    if (outcome.status === 0) canReset = python.finalize();
    return outcome;
  });
  if (status !== 0) {
    giveUp(counts, localSize);
    if (exception) throw errorOf(exception, rank);
    throw new TuttiError('rank-failed', `the program exited with status ${status}`, {
      rank,
      exitCode: status,
    });
  }
  count(counts, Count.ended);
  mpi.close();
  if (canReset) {
    python.reset();
    idle = python;
  }
  return undefined;
};

export default runPython;
