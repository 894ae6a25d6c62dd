/** What a student may have of a problem. All of it is chosen piece by piece, so that nothing secret slips in. */
import { reportedGroups } from '../score.ts';
import { isUnreadable } from '../text.ts';
import type { ProblemFiles, ProblemSummary, PublicPart, Sample } from '../types.ts';
import type { TestCase } from './cases.ts';
import { FORMAT } from './format.ts';
import { type Problem, readProblem } from './index.ts';
import { Package } from './package.ts';
import { PLAN_KEYS, planOf } from './settings.ts';
import { KiB, MiB } from './units.ts';

const STATEMENT = /^((problem_)?statement\/[^/]+|problem[^/]*|statement)\.(md|tex)$/;
/** Authors keep these beside the statement. */
const SOLUTION = /solution|answer|editorial|analysis|(^|[^a-z])(soln?s?|key|ans|hints?)[^a-z]/i;
/** As in `problem.sv.md` or `problem.pt-BR.tex`. */
const NOT_ENGLISH = /\.(?!en\b)[a-z]{2,3}(-[A-Z]{2})?\.\w+$/;

/** English before other languages, and then Markdown before LaTeX. Their constants are replaced. */
function statementsOf(folder: Package): { path: string; text: string }[] {
  const merit = (path: string) =>
    8 * Number(/(^|\/)(problem|statement)[^/]*$/.test(path)) +
    4 * Number(!NOT_ENGLISH.test(path)) +
    2 * Number(path.endsWith('.md')) +
    Number(/(\.en|problem)\.\w+$/.test(path));
  return folder.names
    .filter((path) => STATEMENT.test(path) && !SOLUTION.test(path))
    .sort((a, b) => merit(b) - merit(a))
    .map((path) => ({ path, text: folder.withConstants(folder.looseText(path), path.endsWith('.tex')) }));
}

/** A title with formatting has its plain form in a comment. */
function titleIn(latex: string): string | undefined {
  const plain = /^%% *plainproblemname:(.*)$/m.exec(latex)?.[1];
  const named = /^[^%\n]*?\\problemname\s*\{((?:[^{}]|\{[^{}]*\})*)\}/m.exec(latex)?.[1];
  return (plain ?? named?.replace(/\\([&%#_$])/g, '$1'))?.trim() || undefined;
}

function sampleOf(folder: Package, { name, input, answer, runs, args, files }: TestCase): Sample {
  const shown = (...endings: string[]) => {
    const path = endings.map((ending) => `data/${name}.${ending}`).find((path) => folder.has(path));
    return path && folder.looseText(path);
  };
  return {
    name,
    input: shown('in.statement') ?? input,
    answer: shown('ans.statement', 'out') ?? (typeof answer === 'string' ? answer : ''),
    ranks: [...new Set(runs.map(({ ranks }) => ranks))],
    ...(args.length > 0 && { args }),
    ...(Object.keys(files).length > 0 && { files }),
  };
}

const samplesOf = ({ cases }: Problem) =>
  cases.filter(({ secret, staticValidation }) => !secret && !staticValidation);

function summaryOf(folder: Package, problem: Problem): ProblemSummary {
  const { title, languages, languageCodes, harness, outputFile, scoring } = problem;
  const statements = statementsOf(folder);
  const attached = folder
    .within('attachments')
    .map((name) => [name, folder.looseText(`attachments/${name}`)] as const);
  return {
    title: title ?? statements.map(({ text }) => titleIn(text)).find(Boolean) ?? 'Untitled problem',
    statement: statements[0]?.text ?? '',
    statementFormat: statements[0]?.path.endsWith('.tex') ? 'latex' : 'markdown',
    languages,
    languageCodes,
    attachments: {
      ...Object.fromEntries(attached.filter(([, text]) => !isUnreadable(text))),
      ...harness?.headers,
    },
    samples: samplesOf(problem).map((test) => sampleOf(folder, test)),
    ...(outputFile !== undefined && { outputFile }),
    ...(harness && { harnessed: true }),
    ...(scoring?.maxScore !== undefined && { maxScore: scoring.maxScore }),
    ...(scoring && {
      groups: reportedGroups(scoring).map(({ name, maxScore }) => ({
        name,
        ...(maxScore !== undefined && { maxScore }),
      })),
    }),
  };
}

/** What a student may see of a problem. A mistake in it throws an `invalid-argument` that names the file and key. */
export function describeProblem(problem: ProblemFiles): ProblemSummary {
  const folder = new Package(problem);
  return summaryOf(folder, readProblem(folder));
}

/** JSON is YAML, and has none of the original's comments. */
const asYaml = (value: unknown) => `${JSON.stringify(value)}\n`;

function publicMetadata(problem: Problem, name: string): string {
  const { validatorLimits: validation } = problem;
  return asYaml({
    name,
    ...(validation.passes > 1 && { type: 'multi-pass' }),
    languages: problem.languageCodes,
    allow_file_writing: problem.mayWriteFiles,
    limits: {
      time_limit: problem.seconds,
      memory: problem.memoryBytes / MiB,
      output: problem.outputBytes / MiB,
      code: problem.codeBytes / KiB,
      compilation_time: problem.compileSeconds,
      compilation_memory: problem.compileBytes / MiB,
      validation_time: validation.seconds,
      validation_memory: validation.memoryBytes / MiB,
      validation_output: validation.outputBytes / MiB,
      ...(validation.passes > 1 && { validation_passes: validation.passes }),
    },
  });
}

/** `mpi.yaml`, with the demands of each sample in the place of those for all cases. */
function publicSettings(folder: Package, samples: TestCase[]): string {
  const common = folder.settings
    .entries()
    .filter(([key]) => !['format', ...PLAN_KEYS, 'cases'].includes(key));
  const plans = samples.map(({ name, runs }) => [name, planOf(runs)] as const);
  return asYaml({
    format: FORMAT,
    ...Object.fromEntries(common.map(([key, field]) => [key, field.plain()])),
    ranks: plans[0]?.[1].ranks,
    threads: plans[0]?.[1].threads,
    cases: Object.fromEntries(plans),
  });
}

function publicFiles(folder: Package, problem: Problem, { title }: ProblemSummary): ProblemFiles {
  const samples = samplesOf(problem);
  const under = (path: string, files: ProblemFiles) =>
    Object.entries(files).map(([name, content]) => [`${path}/${name}`, content]);
  const cases = samples.flatMap(({ name, input, answer, args, validatorArgs, hint, files }) => [
    [`data/${name}.in`, input],
    [`data/${name}.ans`, answer],
    [`data/${name}.yaml`, asYaml({ args, output_validator_args: validatorArgs, hint })],
    ...under(`data/${name}.files`, files),
  ]);
  return Object.fromEntries([
    ['problem.yaml', publicMetadata(problem, title)],
    ['mpi.yaml', publicSettings(folder, samples)],
    ...cases,
    ...(problem.harness?.paths ?? []).map((path) => [path, folder.text(path)]),
    ...problem.languageCodes.flatMap((code) => under(`include/${code}`, problem.included[code])),
    ...problem.validators.flatMap(({ files }, index) => under(`output_validators/${index + 1}`, files)),
  ]);
}

/**
 * What a student's browser may have of a problem: its summary, and files with which `judge` runs the samples. Those
 * hold the harness and `include/`, and nothing of a secret case, not even its name.
 */
export function publicPart(problem: ProblemFiles): PublicPart {
  const folder = new Package(problem);
  return publicPartOf(folder, readProblem(folder));
}

/** The same, of a problem that has been read. */
export function publicPartOf(folder: Package, read: Problem): PublicPart {
  const summary = summaryOf(folder, read);
  const canRun = summary.samples.length > 0 && (read.validators.length === 0 || read.validatorIsPublic);
  return { summary, ...(canRun && { files: publicFiles(folder, read, summary) }) };
}
