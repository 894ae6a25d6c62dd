/** Reads one test case: what the submission is given, and what its output is held against. */
import { withFinalNewline, withoutBlankEnd } from '../text.ts';
import { acceptsAsMuch, type Comparison, readComparison } from '../validator.ts';
import { firstOf, type TestData } from './data.ts';
import { type Field, mistake } from './field.ts';
import { foldersOf } from './names.ts';
import type { Package } from './package.ts';
import type { Demands } from './settings.ts';

export interface TestCase {
  /** Its path in `data/`, less the ending. */
  name: string;
  secret: boolean;
  input: string;
  args: string[];
  /** What the submission finds in its folder. */
  files: Record<string, Uint8Array>;
  /** Bytes if the output is binary. */
  answer: string | Uint8Array;
  validatorArgs: string[];
  /** What those mean to the default validator. */
  comparison: Comparison;
  /** Whether a student who fails it is shown as much as of a sample. */
  fullFeedback: boolean;
  hint: string | undefined;
  runs: Demands[];
  /** Set if the static validator judges the source, and nothing runs. A case that passes or fails has no marks. */
  staticValidation?: { maxScore: number | undefined };
}

export interface CaseRules {
  /** The flags of `problem.yaml`, which come before a case's own. */
  validatorFlags: Field;
  hasValidator: boolean;
  outputIsBinary: boolean;
  /** Whether the answers have yet to be written. */
  withoutAnswers: boolean;
}

/** In a `.files` folder, these are read as `.in` files are. Any other file is copied byte for byte. */
const TEXT_FILE = /\.(txt|csv|tsv|in)$/i;

function fileOf(folder: Package, path: string): Uint8Array {
  if (!TEXT_FILE.test(path)) return folder.bytes(path);
  return new TextEncoder().encode(withFinalNewline(folder.exactText(path)));
}

/** Format 1 read only one key of each group's file. What that accepted stays accepted. */
function flagsInFormat1(folder: Package, data: TestData, name: string, common: Field, own: Field[]) {
  const [flags] = foldersOf(name)
    .reverse()
    .flatMap((group) => [
      firstOf(data.ofGroup(group, ['testdata.yaml']), 'output_validator_flags') ?? [],
      firstOf(data.ofGroup(group, ['test_group.yaml']), 'output_validator_args') ?? [],
    ])
    .flat();
  const released = [common, ...(flags ? [flagsIn(flags)] : [])];
  const narrow = readComparison(released);
  const looser = folder.sinceFormat2(() => {
    if (!acceptsAsMuch(readComparison([common, ...own]), narrow))
      own[0]?.refuse('makes the comparison stricter');
    return [common, ...own];
  });
  return looser ?? released;
}

/** The legacy format also allows `{ name, flags }`. */
const flagsIn = (field: Field): Field => (field.isMap ? field.keys('name', 'flags').flags : field);

export function readCase(
  folder: Package,
  data: TestData,
  name: string,
  runs: Demands[],
  { validatorFlags, hasValidator, outputIsBinary, withoutAnswers }: CaseRules,
): TestCase {
  const pathOf = (ending: string) => {
    const path = `data/${name}.${ending}`;
    if (folder.has(path)) return path;
    throw mistake(path, 'it is missing. A test case has both a .in and a .ans file');
  };
  const input = withFinalNewline(folder.exactText(pathOf('in')));
  const readAnswer = (path: string) => {
    if (outputIsBinary) return folder.bytes(path);
    return (hasValidator ? withFinalNewline : withoutBlankEnd)(folder.exactText(path));
  };
  const nearest = data.ofCase(name, 'output_validator_flags', 'output_validator_args');
  const own = folder.sinceFormat2(() => nearest && [flagsIn(nearest)]) ?? [];
  const flags =
    folder.format === 1 && !hasValidator
      ? flagsInFormat1(folder, data, name, validatorFlags, own)
      : [validatorFlags, ...own];
  const fullFeedback = folder.sinceFormat2(() => {
    const field = data.ofCase(name, 'full_feedback');
    if (folder.format === 1 && name.startsWith('secret/') && field?.boolean())
      field.refuse('would show a secret case');
    return field?.boolean();
  });
  const files = data.filesOf(name).flatMap((file) => {
    const bytes = folder.sinceFormat2(() => fileOf(folder, `data/${name}.files/${file}`));
    return bytes ? [[file, bytes] as const] : [];
  });
  return {
    name,
    secret: name.startsWith('secret/'),
    input,
    args: folder.sinceFormat2(() => data.ofCase(name, 'args')?.args()) ?? [],
    files: Object.fromEntries(files),
    answer: withoutAnswers ? '' : readAnswer(pathOf('ans')),
    validatorArgs: flags.flatMap((field) => (hasValidator ? field.args() : field.words())),
    comparison: hasValidator ? {} : readComparison(flags),
    fullFeedback: fullFeedback ?? false,
    hint: folder.sinceFormat2(() => data.ofCase(name, 'hint')?.text()),
    runs,
  };
}
