/** Reads a problem's package. Every mistake in it is found here, or when its own code is built. */
import type { Language, ProblemFiles, TextFiles } from '../types.ts';
import { readCase, type TestCase } from './cases.ts';
import { TestData } from './data.ts';
import { type Group, readGroups } from './groups.ts';
import type { LanguageCode } from './languages.ts';
import { type Metadata, readMetadata } from './metadata.ts';
import { byParts } from './names.ts';
import { Package } from './package.ts';
import { type Harness, readHarness, readIncluded, readValidators, type Validator } from './programs.ts';
import { readSettings, type Settings } from './settings.ts';
import { readStaticValidation } from './static-cases.ts';
import { MiB } from './units.ts';

export type { TestCase } from './cases.ts';
export { isHeader, isNeeded, isScript, isSource, startModuleOf } from './names.ts';
export type { Harness } from './programs.ts';

export interface Problem
  extends Omit<Metadata, 'memoryBytes'>,
    Omit<Settings, 'harness' | 'demands' | 'instructions'> {
  /** That of `mpi.yaml`. */
  format: number;
  instructions: number;
  /** Of each rank. */
  memoryBytes: number;
  harness: Harness | undefined;
  /** With none, the default validator compares tokens. */
  validators: Validator[];
  staticValidator: Validator | undefined;
  included: Record<LanguageCode, TextFiles>;
  languages: Language[];
  cases: TestCase[];
  /** How the cases earn a score, if they do. */
  scoring: Group | undefined;
  /** Whether a submission is all its sources, with none left out or renamed, whatever a build file says. */
  takesAllSources: boolean;
  /** What the package asks for, and format 1 does not enforce. */
  warnings: string[];
}

export interface LoadOptions {
  /** Whether the `.ans` files have yet to be written. */
  answers?: boolean | undefined;
}

const DEFAULT_INSTRUCTIONS = 2e9;
/** By default the ranks of the largest run divide the first among them, and none has less than the second. */
const [JOB_MIB, RANK_MIB] = [1024, 128];

const kindOf = (code: LanguageCode): Language => (code === 'javascript' ? 'js' : 'c');

/** Static validation comes first in its group. */
const placeOf = ({ name, staticValidation }: TestCase) =>
  staticValidation ? name.replace(/[^/]*$/, '') : name;

function defaultMemory(format: number, cases: TestCase[]): number {
  const ranks = cases.reduce((most, { runs }) => Math.max(most, runs.at(-1)?.ranks ?? 1), 1);
  return Math.max(RANK_MIB, format === 1 ? 0 : Math.floor(JOB_MIB / ranks)) * MiB;
}

export function readProblem(folder: Package, { answers = false }: LoadOptions = {}): Problem {
  const metadata = readMetadata(folder);
  const validators = readValidators(folder, metadata);
  const hasValidator = validators.length > 0;
  const data = new TestData(folder);
  const { demands, ...settings } = readSettings(folder.settings, data.cases);
  if (settings.outputFile && !metadata.mayWriteFiles)
    folder.metadata.get('allow_file_writing').refuse('is false, and mpi.yaml has an output_file');
  const rules = { ...metadata, ...settings, hasValidator, withoutAnswers: answers };
  const statics = readStaticValidation(folder, data, metadata);
  const cases = [...demands]
    .map(([name, runs]) => readCase(folder, data, name, runs, rules))
    .concat(statics.cases)
    .sort((a, b) => byParts(placeOf(a), placeOf(b)));
  const harness = readHarness(folder, settings.harness);
  const languageCodes = metadata.languageCodes.filter(
    (code) => !harness || Object.keys(harness[kindOf(code)]).length > 0,
  );
  if (languageCodes.length === 0)
    folder.sinceFormat2(() =>
      settings.harness[0]?.refuse('has no code in a language that the problem takes'),
    );
  const scoring = readGroups(folder, data, metadata, cases, hasValidator);
  return {
    ...metadata,
    ...settings,
    format: folder.format,
    instructions: settings.instructions ?? Math.round((metadata.seconds ?? 0) * 1e9 || DEFAULT_INSTRUCTIONS),
    memoryBytes: metadata.memoryBytes ?? defaultMemory(folder.format, cases),
    harness,
    validators,
    staticValidator: statics.validator,
    included: readIncluded(folder),
    languageCodes,
    languages: [...new Set(languageCodes.map(kindOf))],
    cases,
    scoring,
    takesAllSources: false,
    warnings: [...folder.warnings],
  };
}

export const loadProblem = (given: ProblemFiles, options?: LoadOptions): Problem =>
  readProblem(new Package(given), options);
