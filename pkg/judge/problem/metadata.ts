/** `problem.yaml`, as the problem package format has it. Keys that change no verdict here are let through. */
import type { Field } from './field.ts';
import { LANGUAGE_CODES, type LanguageCode, readLanguages } from './languages.ts';
import type { Package } from './package.ts';
import { KiB, MiB } from './units.ts';

const LEGACY = ['legacy', 'legacy-icpc'];
const VERSIONS = [...LEGACY, '2023-07-draft', '2023-07', '2025-09-draft', '2025-09'];

const KEYS = [
  ...(['problem_format_version', 'name', 'type', 'validation', 'validator_flags', 'limits'] as const),
  ...(['languages', 'grading', 'constants', 'allow_file_writing'] as const),
  ...(['uuid', 'version', 'author', 'credits', 'source', 'source_url', 'license', 'rights_owner'] as const),
  ...(['embargo_until', 'keywords'] as const),
];

const LIMITS = [
  ...(['time_limit', 'memory', 'output', 'code', 'compilation_time', 'compilation_memory'] as const),
  ...(['validation_time', 'validation_memory', 'validation_output', 'validation_passes'] as const),
  ...(['time_multiplier', 'time_safety_margin', 'time_multipliers', 'time_resolution'] as const),
];

/** A rank has no more, whatever the problem allows. */
const MAX_MEMORY_MIB = 4096;
const HUGE = 1e6;

export interface Metadata {
  title: string | undefined;
  isLegacy: boolean;
  isScoring: boolean;
  /** Whether the format would have a submission be the answers. Here it is still a program that prints them. */
  isSubmitAnswer: boolean;
  /** Whether a lower score is the better one. */
  minimises: boolean;
  /** The words of the legacy key. */
  validation: string[];
  validatorFlags: Field;
  languageCodes: LanguageCode[];
  mayWriteFiles: boolean;
  seconds: number | undefined;
  /** Of each rank. */
  memoryBytes: number | undefined;
  outputBytes: number;
  codeBytes: number;
  compileSeconds: number;
  compileBytes: number;
  /** Of an output validator. `passes` is the most times that it may have a submission run on one case. */
  validatorLimits: { seconds: number; memoryBytes: number; outputBytes: number; passes: number };
}

function wordsOf(field: Field, known: string[]): string[] {
  const words = field.words();
  for (const word of words) {
    const why =
      word === 'interactive'
        ? 'interactive problems are not supported'
        : `the values are ${known.join(', ')}`;
    if (!known.includes(word)) field.refuse(`is ${JSON.stringify(words.join(' '))}, but ${why}`);
  }
  return words;
}

function memoryOf(field: Field, least: number): number | undefined {
  const mebibytes = field.number(least, HUGE);
  return mebibytes && Math.min(mebibytes, MAX_MEMORY_MIB) * MiB;
}

export function readMetadata(folder: Package): Metadata {
  const versionField = folder.metadata.get('problem_format_version');
  const version = versionField.text() ?? 'legacy';
  if (!VERSIONS.includes(version)) {
    versionField.refuse(
      `is ${JSON.stringify(version)}, but this release reads ${VERSIONS.join(', ')}. If it is newer, update tutti-mpi`,
    );
  }
  const top = folder.metadata.keys(...KEYS);
  const types = wordsOf(top.type, ['pass-fail', 'scoring', 'multi-pass', 'submit-answer']);
  const validation = wordsOf(top.validation, ['default', 'custom', 'score', 'multi-pass']);
  const isScoring = types.includes('scoring');
  if (isScoring && types.includes('pass-fail')) top.type.refuse('cannot be both pass-fail and scoring');
  if (validation.includes('score') && !isScoring)
    top.validation.refuse('has score, which needs "type: scoring"');
  const grading = isScoring ? top.grading.keys('objective', 'show_test_data_groups') : undefined;
  const limits = top.limits.keys(...LIMITS);
  const names = top.name.isMap
    ? [top.name.get('en'), ...top.name.entries().map(([, name]) => name)]
    : [top.name];

  const languageCodes = folder.sinceFormat2(() => readLanguages(top.languages)) ?? LANGUAGE_CODES;
  const mayWriteFiles = folder.sinceFormat2(() => top.allow_file_writing.boolean()) ?? true;
  const isFormat1 = folder.format === 1;
  if (isFormat1 && languageCodes.length < LANGUAGE_CODES.length)
    folder.notEnforced('problem.yaml: languages leaves some out');
  if (isFormat1 && !mayWriteFiles) folder.notEnforced('problem.yaml: allow_file_writing is false');
  const since2 = (read: () => number | undefined) => folder.sinceFormat2(read);
  const isMultiPass = [...types, ...validation].includes('multi-pass');
  const isSubmitAnswer = types.includes('submit-answer');
  if (isSubmitAnswer && isMultiPass) top.type.refuse('cannot be both submit-answer and multi-pass');
  if (isSubmitAnswer)
    folder.warnings.add(
      'problem.yaml: type is submit-answer, so a submission is a program that prints the answers',
    );
  return {
    title: names.find((name) => name.present)?.text(),
    isLegacy: LEGACY.includes(version),
    isScoring,
    isSubmitAnswer,
    minimises: grading?.objective.oneOf('min', 'max') === 'min',
    validation,
    validatorFlags: top.validator_flags,
    languageCodes: isFormat1 ? LANGUAGE_CODES : languageCodes,
    mayWriteFiles: isFormat1 || mayWriteFiles,
    seconds: limits.time_limit.number(0.001, 1e4, 'number'),
    memoryBytes: memoryOf(limits.memory, 16),
    outputBytes: (limits.output.number(1, 1024) ?? 8) * MiB,
    codeBytes: (limits.code.number(1, 65_536) ?? 128) * KiB,
    compileSeconds: limits.compilation_time.number(1, 3600, 'number') ?? 60,
    compileBytes: memoryOf(limits.compilation_memory, 128) ?? 1024 * MiB,
    validatorLimits: {
      seconds: since2(() => limits.validation_time.number(0.001, 3600, 'number')) ?? 60,
      memoryBytes: since2(() => memoryOf(limits.validation_memory, 16)) ?? 1024 * MiB,
      outputBytes: (since2(() => limits.validation_output.number(1, 1024)) ?? 8) * MiB,
      passes: isMultiPass ? (limits.validation_passes.number(2, 1000) ?? 2) : 1,
    },
  };
}
