/** `tutti scale`: how a program scales on the model machine. */
import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { TuttiError } from '../../error.ts';
import { MAX_RANKS } from '../../host/options.ts';
import { argumentsFor } from '../../scale/arguments.ts';
import {
  NETWORKS,
  type NetworkName,
  type ScaledProgram,
  type ScalingFigures,
  type ScalingPoint,
  scale,
  scalingChart,
} from '../../scale/index.ts';
import { DEFAULT_MEMORY_BYTES, DEFAULT_RANKS, RANGES, THREADS } from '../../scale/options.ts';
import { describeModel } from '../../scale/units.ts';
import { addCflags, type CFlags, compileSource, SOURCE_EXTENSIONS } from '../c-program.ts';
import { type Loaders, loadProgramFile } from '../program-file.ts';
import { numberOption, writing } from '../report.ts';
import { addPin } from '../run.ts';
import { isFile, readFiles, readScript } from './inputs.ts';
import { Progress } from './progress.ts';
import { HEADINGS, rowOf } from './table.ts';

/** Numbers are in the units of the API. */
interface Flags extends CFlags {
  ranks?: number[];
  threads?: number;
  weak?: boolean;
  network: NetworkName;
  latency?: number;
  bandwidth?: number;
  speed?: number;
  file?: string[];
  output?: boolean;
  json?: boolean;
  svg?: string;
  algorithm?: Record<string, string>;
  memory?: number;
  timeout?: number;
}

const compiled = async (path: string, flags: Flags) => ({ wasm: await compileSource(path, flags) });

const loaders: Loaders<ScaledProgram, Flags> = {
  byExtension: {
    ...Object.fromEntries(SOURCE_EXTENSIONS.map((extension) => [extension, compiled])),
    '.js': (path) => readScript(path),
    '.mjs': (path) => readScript(path),
  },
  linked: (wasm) => ({ wasm }),
};

const MiB = 2 ** 20;

function parseRanks(text: string): number[] {
  const counts = text.split(',').map((count) => (/^\s*\d+\s*$/.test(count) ? Number(count) : 0));
  if (counts.every((count) => count >= 1 && count <= MAX_RANKS)) return [...new Set(counts)];
  throw new InvalidArgumentError(`It must list whole numbers from 1 to ${MAX_RANKS}, as in 1,2,4,8.`);
}

/** A parser for an option that counts in `unit`s what the API counts in ones. */
function inUnits(name: keyof typeof RANGES, unit: number): (text: string) => number {
  const [least, most] = RANGES[name];
  const parse = numberOption(
    `from ${least / unit} to ${most / unit}`,
    (n) => n * unit >= least && n * unit <= most,
  );
  return (text) => parse(text) * unit;
}

export function registerScale(tutti: Command): void {
  tutti
    .command('scale')
    .description(`find how a program scales, on a model machine of up to ${MAX_RANKS} ranks`)
    .argument('<program>', `its file: ${Object.keys(loaders.byExtension).join(' ')}, or what tutti cc linked`)
    .argument('[args...]', 'its arguments, in which {ranks} or {1000*ranks} is worked out for each run')
    .option('-n, --ranks <counts>', `the counts of ranks (default: ${DEFAULT_RANKS})`, parseRanks)
    .option(
      '--threads <count>',
      'the cores of each rank, for OpenMP or threads (default: 1)',
      numberOption(...THREADS),
    )
    .option('--weak', 'the work grows with the ranks, so the ideal is an unchanged time')
    .addOption(
      new Option('--network <name>', "the model's network").choices(Object.keys(NETWORKS)).default('default'),
    )
    .option('--latency <microseconds>', "in place of the network's", inUnits('latency', 1000))
    .option('--bandwidth <GB/s>', "in place of the network's", inUnits('bytesPerSecond', 1e9))
    .option('--speed <number>', "the model's instructions in a nanosecond (default: 1)", inUnits('speed', 1))
    .option(
      '--file <path>',
      'give the program a file or folder that no argument names; may be repeated',
      (path, paths: string[] = []) => [...paths, path],
    )
    .option('--output', "show each run's output, on standard error")
    .option('--json', 'print a line of JSON for each count')
    .option('--svg <file>', 'save a chart')
    .option('--algorithm <call=name>', 'pin an algorithm, as in bcast=binomial; may be repeated', addPin)
    .option('--cflags <options>', "for a C source: the compiler's options, and further sources", addCflags)
    .option(
      '--memory <MiB>',
      `the most for each rank (default: ${DEFAULT_MEMORY_BYTES / MiB})`,
      inUnits('memoryBytes', MiB),
    )
    .option(
      '--timeout <seconds>',
      'fail if one run takes longer in real time',
      numberOption('above 0', (s) => s > 0),
    )
    .passThroughOptions()
    .action((path: string, args: string[], flags: Flags) =>
      // As typed, even where one of them is -np.
      study(path, process.argv.slice(process.argv.length - args.length), flags),
    );
}

/** Found out before the study and not after it. */
function checkChartPath(path: string): void {
  // `tutti scale --svg life.c 100` must not cost anyone a program.
  if (existsSync(path) && extname(path).toLowerCase() !== '.svg' && isFile(path))
    throw new TuttiError(
      'invalid-argument',
      `--svg takes the file to write, as in --svg chart.svg, and will not replace ${path}`,
    );
  writing(path, () => accessSync(existsSync(path) ? path : dirname(path), constants.W_OK));
}

function showOutput({
  stdout = '',
  stderr = '',
}: Partial<Record<'stdout' | 'stderr', string | undefined>>): void {
  for (const text of [stdout, stderr]) if (text !== '') console.error(text.replace(/\n$/, ''));
}

async function study(path: string, args: string[], flags: Flags): Promise<void> {
  const { weak = false, speed = 1, threads = 1, svg, json } = flags;
  const preset = NETWORKS[flags.network];
  const network = {
    latency: flags.latency ?? preset.latency,
    bytesPerSecond: flags.bandwidth ?? preset.bytesPerSecond,
  };
  const model = { weak, network, speed, threads };
  if (svg !== undefined) checkChartPath(svg);
  const program = await loadProgramFile(path, flags, loaders);
  const progress = new Progress();
  const points: ScalingFigures[] = [];
  const unseen = new Set<string>();
  let input: Promise<Uint8Array> | undefined;

  // A program that finds no input may well end at once, and with success.
  const onMissing = (names: string[]) => {
    progress.clear();
    for (const name of names.filter((name) => !unseen.has(name))) {
      unseen.add(name);
      const place = [name, dirname(name)].find((each) => each !== '.' && existsSync(each));
      const cure = place ? `; add --file ${place} to give it that` : '';
      console.error(`note: the program could not open ${name}${cure}`);
    }
  };
  const onPoint = ({ stdout, stderr, written: _, ...figures }: ScalingPoint) => {
    progress.clear();
    if (flags.output) showOutput({ stdout, stderr });
    if (!json && points.length === 0) console.log(`${describeModel(model)}\n${HEADINGS}`);
    console.log(json ? JSON.stringify(figures) : rowOf(figures));
    points.push(figures);
  };
  try {
    await scale(program, {
      ...model,
      ranks: flags.ranks,
      args: (ranks) => argumentsFor(args, ranks),
      files: (ranks) => readFiles(flags.file ?? [], argumentsFor(args, ranks)),
      stdin: () => {
        progress.clear();
        if (!input && process.stdin.isTTY)
          console.error('type the input for all runs, and end it with Ctrl-D');
        input ??= buffer(process.stdin);
        return input;
      },
      algorithms: flags.algorithm,
      memoryBytes: flags.memory,
      timeoutMs: flags.timeout && flags.timeout * 1000,
      onProgress: progress.show,
      onPoint,
      onMissing,
    });
  } catch (error) {
    progress.clear();
    if (error instanceof TuttiError) showOutput(error);
    throw error;
  } finally {
    if (input) process.stdin.destroy();
    // Even after a failure: the earlier runs may have taken long.
    if (svg !== undefined && points.length > 0) {
      const chart = scalingChart({ ...model, points }, [basename(path), ...args].join(' '));
      writing(svg, () => writeFileSync(svg, chart));
    }
  }
}
