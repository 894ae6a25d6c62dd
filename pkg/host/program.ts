/** The forms of program that `run` takes, and what each becomes for the workers. */
import { TuttiError } from '../error.ts';
import { isA } from '../values/realm.ts';
import type { ProgramMessage, ScriptSource } from '../worker/protocol.ts';
import type { Launch } from '../worker/runtime.ts';
import { type ArgsOf, packArgs } from './args.ts';
import type { JobOptions } from './options.ts';
import type { Ticket } from './queue.ts';
import type { Program } from './types.ts';

export interface Prepared {
  message: ProgramMessage;
  /** For JavaScript. */
  argsOf?: ArgsOf;
  worker?: () => object;
  launch?: Launch;
  /** Rust needs the full engine, though it runs inside a JavaScript module. */
  inRust?: true;
}

/** The key under which the judge passes a program that is ready. It is no part of the public forms. */
export const LAUNCH = Symbol('launch');

function launched(launch: Launch): Prepared {
  return { message: { kind: 'launch', runner: launch.runner, program: launch.program }, launch };
}

/** Where the workers find a module, if `program` is one of the forms of a module. */
export function moduleOf(program: unknown): { source: ScriptSource; worker?: () => object } | undefined {
  if (isA(program, 'URL')) return { source: { kind: 'url', url: program.href } };
  const { source, worker } = Object(program);
  if (typeof source === 'string') return { source: { kind: 'source', text: source } };
  return typeof worker === 'function' ? { source: { kind: 'main' }, worker } : undefined;
}

/** Takes its snapshot of the arguments at once, before any `await`. */
export async function prepare(
  program: Program<never>,
  options: JobOptions,
  { ranks, uplink }: { ranks: number; uplink?: unknown },
  ticket: Ticket,
): Promise<Prepared> {
  const script =
    typeof program === 'function'
      ? { source: { kind: 'function', text: program.toString() } as const, worker: undefined }
      : moduleOf(program);
  if (script) {
    const argsOf = await packArgs('run', options.args, ranks, uplink !== undefined);
    return { message: { kind: 'script', source: script.source }, argsOf, worker: script.worker };
  }
  if (typeof program === 'object' && program !== null) {
    const args = Array.isArray(options.args) ? [...options.args] : options.args;
    if ('python' in program) {
      const { launchPython } = await import('../python/launch.ts');
      return launched(await launchPython(program, ranks, ticket.signal(), args, options.stdin));
    }
    if ('wasm' in program) {
      // On demand, so that a page with no C downloads none of this.
      return launched(
        await (await import('../guest/launch.ts')).launchWasm(program, ranks, args, options.stdin),
      );
    }
    if ('rust' in program) {
      const argsOf = await packArgs('run', options.args, ranks, uplink !== undefined);
      const { source: text } = await (await import('../rust/program.ts')).jobModule(program);
      return { message: { kind: 'script', source: { kind: 'source', text } }, argsOf, inRust: true };
    }
    if (LAUNCH in program) return launched(program[LAUNCH] as Launch);
  }
  throw new TuttiError(
    'invalid-argument',
    'run: a program is a function, the URL object of a module, { source: text }, { worker: () => new Worker(...) }, ' +
      `{ wasm }, { python } or { rust }, not ${typeof program === 'string' ? 'a string' : `this ${typeof program}`}`,
  );
}
