/** `tutti run`: runs a program's file on this machine's cores, with the terminal as its input and output. */
import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Command, InvalidArgumentError } from 'commander';
import { MAX_RANKS } from '../host/options.ts';
import type { Program } from '../host/types.ts';
import { run } from '../host/world.ts';
import { addCflags, type CFlags, loadSource, programOf, SOURCE_EXTENSIONS } from './c-program.ts';
import { addHostOptions, type HostFlags, planHosts } from './hosts.ts';
import { Printer } from './printer.ts';
import { type Loaders, loadProgramFile } from './program-file.ts';
import { loadPython, type PythonFlags } from './python-program.ts';
import { numberOption } from './report.ts';
import { loadWasmPack } from './rust-program.ts';
import { withTrace } from './trace.ts';

interface Flags extends CFlags, PythonFlags, HostFlags {
  ranks?: number;
  timeout?: number;
  heap?: number;
  algorithm?: Record<string, string>;
  check?: boolean;
  seed?: number;
  trace?: string;
}

const loaders: Loaders<Program<string[]>, Flags> = {
  byExtension: {
    '.js': (path) => pathToFileURL(path),
    '.mjs': (path) => pathToFileURL(path),
    '.py': loadPython,
    ...Object.fromEntries(SOURCE_EXTENSIONS.map((extension) => [extension, loadSource])),
  },
  linked: programOf,
};

export function registerRun(tutti: Command): void {
  const command = tutti
    .command('run')
    .description('run a program on several ranks')
    .argument(
      '<program>',
      `its file: ${Object.keys(loaders.byExtension).join(' ')}, or what tutti cc linked; or the folder that wasm-pack wrote`,
    )
    .argument('[args...]', 'its arguments')
    .option(
      '-n, --ranks <count>',
      'how many ranks on this machine; -np works too (default: the core count)',
      numberOption(
        `a whole number from 1 to ${MAX_RANKS}`,
        (n) => Number.isInteger(n) && n >= 1 && n <= MAX_RANKS,
      ),
    )
    .option('--check', 'check the program strictly')
    .option(
      '--seed <number>',
      'match wildcard receives in an order that this number repeats',
      numberOption('a whole number, 0 or more', (n) => n >>> 0 === n),
    )
    .option('--trace <file>', 'save calls and messages as Chrome trace JSON, and print a summary')
    .option(
      '--timeout <seconds>',
      'fail the job after this long',
      numberOption('above 0', (s) => s > 0),
    )
    .option(
      '--heap <MiB>',
      'the memory that ranks share',
      numberOption('from 1 to 2048', (m) => m >= 1 && m <= 2048),
    )
    .option('--algorithm <call=name>', 'pin an algorithm, as in bcast=binomial; may be repeated', addPin)
    .option('--cflags <options>', "for a C source: the compiler's options, and further sources", addCflags)
    .option('--dir <folder>', 'a real folder to use as the current one (default for C: files in memory)')
    .option(
      '--wheels <place>',
      'for Python: a folder or address with packages such as NumPy; may be repeated',
      (place, earlier: string[] = []) => [...earlier, place],
    )
    .passThroughOptions()
    .action((path: string, args: string[], flags: Flags) =>
      // As typed, even where one of them is -np.
      runFile(path, process.argv.slice(process.argv.length - args.length), flags),
    );
  addHostOptions(command);
}

export function addPin(text: string, pins: Record<string, string> = {}): Record<string, string> {
  const [, call, name] = text.match(/^([^=]+)=(.+)$/) ?? [];
  if (!call || !name) throw new InvalidArgumentError('It must look like bcast=binomial.');
  return { ...pins, [call]: name };
}

async function runFile(path: string, args: string[], flags: Flags): Promise<void> {
  const joinOthers = planHosts(flags);
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const program = await (isFolder ? loadWasmPack(path) : loadProgramFile(path, flags, loaders));
  const network = await joinOthers();
  let readInput = false;
  try {
    await withTrace(flags.trace, () =>
      run(program, {
        args,
        network,
        ranks: flags.ranks,
        extended: program instanceof URL,
        check: flags.check,
        seed: flags.seed,
        trace: flags.trace !== undefined,
        algorithms: flags.algorithm,
        timeoutMs: flags.timeout && flags.timeout * 1000,
        heapBytes: flags.heap && Math.round(flags.heap * 2 ** 20),
        onBytes: new Printer().print,
        // Untouched until the program reads, so that a shell loop around the command keeps its input.
        stdin: (async function* () {
          readInput = true;
          yield* process.stdin;
        })(),
      }),
    );
  } finally {
    if (readInput) process.stdin.destroy();
    await network?.close();
  }
}
