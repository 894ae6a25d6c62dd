/** Turns each form of JavaScript program into its function, or a service's functions, inside a worker. */
import { messageOf, TuttiError } from '../error.ts';
import { importSource } from '../platform.ts';
import type { RankProgram } from '../rank/mpi.ts';
import { importUrl } from './load-url.ts';
import type { ScriptSource } from './protocol.ts';

/** The file's name that a text has in stack traces. */
const TEXT_NAME = 'program.js';
const NAMED = `\n//# sourceURL=${TEXT_NAME}`;

export async function loadScript(source: ScriptSource, main: unknown): Promise<RankProgram> {
  const exported = await load(source, main);
  if (typeof exported === 'function') return exported as RankProgram;
  const hint = typeof exported === 'object' ? '. An object of functions is for createService.' : '';
  throw invalid(`run: ${requirement(source, 'a function (comm, mpi)')}, not ${typeof exported}${hint}`);
}

export async function loadFunctions(
  source: ScriptSource,
  main: unknown,
): Promise<Record<string, RankProgram>> {
  const exported = await load(source, main);
  const refusal = (found: string) =>
    invalid(`createService: ${requirement(source, 'an object of functions')}, ${found}`);
  if (typeof exported !== 'object' || exported === null) throw refusal(`not ${typeof exported}`);
  const names = Object.keys(exported);
  const other = names.find((name) => typeof Reflect.get(exported, name) !== 'function');
  if (other !== undefined) throw refusal(`but ${other} is no function`);
  if (names.length === 0) throw refusal('but this object has none of its own');
  return exported as Record<string, RankProgram>;
}

const invalid = (message: string) => new TuttiError('invalid-argument', message);
const nameOf = (source: ScriptSource) => (source.kind === 'url' ? source.url : 'the source');

function requirement(source: ScriptSource, expected: string): string {
  return source.kind === 'main'
    ? `the worker must call main with ${expected}`
    : `${nameOf(source)} must have ${expected} as its default export`;
}

async function load(source: ScriptSource, main: unknown): Promise<unknown> {
  if (source.kind === 'function') return evaluate(source.text);
  if (source.kind === 'main') return main;
  try {
    return (await (source.kind === 'url' ? importUrl(source.url) : importSource(source.text + NAMED)))
      .default;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // A module that has compiled can throw one too, as from JSON.parse.
    if (passesThrough(error, source.kind === 'url' ? source.url : TEXT_NAME)) throw error;
    throw new TuttiError('compile-error', `${nameOf(source)}: ${error.message}`);
  }
}

/** Whether the stack has a frame in this file. A frame ends with a line and a column. */
const passesThrough = ({ stack = '' }: Error, file: string) =>
  stack.split('\n').some((line) => line.replace(/:\d+:\d+\)?$/, '\n').endsWith(`${file}\n`));

function evaluate(text: string): RankProgram {
  // A function that was written as a method has no `function` before its name.
  for (const expression of [`(${text})`, `Object.values({${text}})[0]`]) {
    try {
      // Unlike `new Function`, this adds no lines, so stacks count from the function's first. Bundlers that keep
      // names wrap inner functions in `__name`.
      const { eval: evaluateGlobally } = globalThis;
      return evaluateGlobally(`'use strict';(__name=>${expression})(f=>f)${NAMED}`);
    } catch (error) {
      if (error instanceof SyntaxError) continue;
      if (!(error instanceof EvalError)) throw error;
      throw new TuttiError(
        'startup-failed',
        `a function reaches the workers as text, and this page's Content-Security-Policy forbids evaluating it. ` +
          `Pass the URL of a module, or { worker }, instead. (${messageOf(error)})`,
      );
    }
  }
  throw new TuttiError(
    'invalid-argument',
    'run: the function has no source that stands alone; it may be bound or built in. Write it out in full.',
  );
}
