/** A problem's static validator, which judges a submission's source, and the cases in which it does. */
import type { TestCase } from './cases.ts';
import { STATIC_KEYS, type TestData } from './data.ts';
import type { Field } from './field.ts';
import type { Metadata } from './metadata.ts';
import type { Package } from './package.ts';
import { readValidator, type Validator } from './programs.ts';

const FOLDER = 'static_validator';
const MAX_SCORE = 1e15;

/** The format allows no space in the name of any other case. */
export const staticCaseName = (group: string): string => `${group}/static validation`;

function readStaticCase(group: string, file: Field, { isScoring }: Metadata): TestCase {
  const [score, args] = STATIC_KEYS.map((key) => file.get(key)) as [Field, Field];
  if (!score.present) args.refuse('needs static_validation_score, without which the validator does not run');
  if (!/^(sample|secret)(\/|$)/.test(group)) score.refuse('belongs in data/sample or data/secret');
  const maxScore = score.text() === 'pass-fail' ? undefined : score.number(0, MAX_SCORE);
  if (maxScore !== undefined && !isScoring) score.refuse('must be pass-fail in a problem without scores');
  return {
    name: staticCaseName(group),
    secret: group.startsWith('secret'),
    input: '',
    args: [],
    files: {},
    answer: '',
    validatorArgs: args.args(),
    comparison: {},
    fullFeedback: false,
    hint: undefined,
    runs: [{ ranks: 1 }],
    staticValidation: { maxScore },
  };
}

/** Format 1 has none, whatever the package holds. */
export function readStaticValidation(
  folder: Package,
  data: TestData,
  metadata: Metadata,
): { validator: Validator | undefined; cases: TestCase[] } {
  const groups = data.groupsWith(...STATIC_KEYS);
  const hasProgram = folder.within(FOLDER).length > 0;
  const none = { validator: undefined, cases: [] };
  if (!hasProgram && groups.length === 0) return none;
  if (folder.format === 1) {
    folder.notEnforced(`${FOLDER}: the problem has static validation`);
    return none;
  }
  if (!hasProgram)
    groups[0]?.file.refuse(`asks for static validation, and there is no program in ${FOLDER}/`);
  if (metadata.isSubmitAnswer)
    folder.metadata.get('type').refuse('is submit-answer, which cannot have a static validator');
  if (groups.length === 0)
    folder.warnings.add(`${FOLDER}: it never runs, since no test_group.yaml has static_validation_score`);
  return {
    validator: readValidator(folder, FOLDER),
    cases: groups.map(({ name, file }) => readStaticCase(name, file, metadata)),
  };
}
