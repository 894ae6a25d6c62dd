/** How a scoring problem gives marks: a tree of groups, read from either version of the format. */
import { isNumber } from '../decimal.ts';
import type { TestCase } from './cases.ts';
import { firstOf, SCORING_KEYS, STATIC_KEYS, type TestData } from './data.ts';
import { type Field, mistake } from './field.ts';
import type { Metadata } from './metadata.ts';
import { foldersOf, isWithin } from './names.ts';
import type { Package } from './package.ts';
import { readGrader, type Validator } from './programs.ts';
import { staticCaseName } from './static-cases.ts';

const sum = (scores: number[]) => scores.reduce((total, score) => total + score, 0);

/** Each takes the scores of one or more members. */
export const AGGREGATIONS = {
  sum,
  avg: (scores: number[]) => sum(scores) / scores.length,
  min: (scores: number[]) => scores.reduce((a, b) => Math.min(a, b)),
  max: (scores: number[]) => scores.reduce((a, b) => Math.max(a, b)),
};

export interface Grader {
  program: Validator;
  args: string[];
}

export interface Group {
  /** Its path in `data/`, which itself has the empty name. */
  name: string;
  members: (Group | TestCase)[];
  /** With `pass-fail`, the score is `maxScore` or nothing. */
  aggregation: keyof typeof AGGREGATIONS | 'pass-fail';
  /** The problem's own program, which takes the place of `aggregation` and `passesWith`. */
  grader?: Grader;
  /** Which members must pass for the group to pass. */
  passesWith: 'all' | 'any' | 'none';
  /** Whether the members after one that fails are left out. */
  stopsAtFailure: boolean;
  /** Whether its first member, the samples, has no part in its score. */
  ignoresSamples: boolean;
  /** It counts only if these groups have passed. */
  requires: string[];
  maxScore: number | undefined;
  /** The scores of a case in it, if no validator gives one. Where there is no `accepted`, a validator must. */
  caseScores: { accepted: number | undefined; rejected: number };
  /** Whether a validator's score of a case counts, and under which version's rules. */
  validatorScores: 'ignored' | 'legacy' | 'current';
}

export const isGroup = (member: Group | TestCase): member is Group => 'members' in member;

/** For the error in a share of some marks, as when a validator writes a third of 100. */
export const SCORE_TOLERANCE = 1e-6;
const HUGE = 1e15;
const DEFAULT_MAX_SCORE = 100;
const VERDICT_FLAGS = ['worst_error', 'first_error', 'no_errors', 'always_accept'];
const GRADER_FLAGS = [
  ...Object.keys(AGGREGATIONS),
  ...VERDICT_FLAGS,
  'ignore_sample',
  'accept_if_any_accepted',
];
/** In a problem without scores, these would accept a submission that fails a case. */
const LENIENT_FLAGS = ['always_accept', 'ignore_sample', 'accept_if_any_accepted'];

/** A group's cases and the names of its folders, in order. `cases` are those within it. */
function membersOf(group: string, cases: TestCase[]): (string | TestCase)[] {
  const depth = group === '' ? 1 : group.split('/').length + 1;
  return [...new Set(cases.map((test) => foldersOf(test.name)[depth] ?? test))];
}

const within = (cases: TestCase[], group: string) => cases.filter(({ name }) => name.startsWith(`${group}/`));

/** The legacy format has its numbers as text too. */
function legacyNumber(field: Field | undefined): number | undefined {
  const text = field?.text();
  if (text !== undefined && !isNumber(text)) field?.refuse(`must be a number, not ${JSON.stringify(text)}`);
  return text === undefined ? undefined : Number(text);
}

function topOfRange(field: Field | undefined): number | undefined {
  if (!field) return undefined;
  const ends = field.words();
  if (ends.length !== 2 || !ends.every((end) => isNumber(end) || /^[+-]?inf$/.test(end)))
    field.refuse('must be the least score and the greatest, as in "0 100" or "0 inf"');
  return isNumber(ends[1] as string) ? Number(ends[1]) : undefined;
}

/** Every folder is a group, and has each key from the nearest `testdata.yaml` that gives it. */
function legacyGroup(
  data: TestData,
  metadata: Metadata,
  program: Validator | undefined,
  name: string,
  cases: TestCase[],
): Group {
  const files = [name, ...(name ? foldersOf(name).reverse() : [])].flatMap((group) => data.ofGroup(group));
  const flagsField = firstOf(files, 'grader_flags');
  const args = flagsField?.words() ?? [];
  const grader = program && firstOf(files, 'grading')?.text() === 'custom' && { program, args };
  const flags = grader ? [] : args;
  const unknown = flags.find((flag) => !GRADER_FLAGS.includes(flag));
  if (unknown) flagsField?.refuse(`has ${unknown}. The flags are ${GRADER_FLAGS.join(', ')}`);
  const aggregation = (flags.findLast((flag) => Object.hasOwn(AGGREGATIONS, flag)) ??
    'sum') as keyof typeof AGGREGATIONS;
  const always = flags.findLast((flag) => VERDICT_FLAGS.includes(flag)) === 'always_accept';
  const members = membersOf(name, cases).map((member) =>
    typeof member === 'string' ? legacyGroup(data, metadata, program, member, within(cases, member)) : member,
  );
  const ignoresSamples = flags.includes('ignore_sample') && name === '' && members.length > 1;
  const accepted = legacyNumber(firstOf(files, 'accept_score')) ?? 1;
  const rejected = legacyNumber(firstOf(files, 'reject_score')) ?? 0;
  const byValidator = metadata.validation.includes('score');
  const top = topOfRange(firstOf(files, 'range'));
  const best = members
    .slice(Number(ignoresSamples))
    .map((member) => (isGroup(member) ? member.maxScore : Math.max(accepted, rejected)));
  return {
    name,
    members,
    aggregation,
    ...(grader && { grader }),
    passesWith: always ? 'none' : flags.includes('accept_if_any_accepted') ? 'any' : 'all',
    stopsAtFailure: firstOf(files, 'on_reject')?.oneOf('break', 'continue') !== 'continue',
    ignoresSamples,
    requires: [],
    maxScore: metadata.minimises
      ? undefined
      : byValidator || grader || best.includes(undefined)
        ? top
        : roundScore(AGGREGATIONS[aggregation](best as number[])),
    caseScores: { accepted, rejected },
    validatorScores: byValidator ? 'legacy' : 'ignored',
  };
}

/** A group's own case of static validation, if it has one. */
const staticCaseOf = (group: string, cases: TestCase[]) =>
  cases.find(({ name, staticValidation }) => staticValidation && name === staticCaseName(group));

/** A group of 2025-09 whose members are cases. */
function groupOfCases(
  name: string,
  cases: TestCase[],
  aggregation: 'pass-fail' | 'sum' | 'min',
  maxScore: number | undefined,
): Group {
  const ofSource = staticCaseOf(name, cases)?.staticValidation;
  const forSource = ofSource?.maxScore ?? 0;
  const refuse = (what: string) => mistake(`data/${name}/test_group.yaml`, `static_validation_score ${what}`);
  if (ofSource && (ofSource.maxScore === undefined) !== (aggregation === 'pass-fail'))
    throw refuse('must be pass-fail in a pass-fail group, and a number in any other');
  if (forSource > (maxScore ?? forSource)) throw refuse(`is more than the group's ${maxScore} marks`);
  const share = (marks: number) => (marks - forSource) / (cases.length - (ofSource ? 1 : 0));
  const accepted = maxScore && (aggregation === 'sum' ? share(maxScore) : maxScore);
  return {
    name,
    members: cases,
    aggregation,
    passesWith: 'all',
    stopsAtFailure: aggregation !== 'sum',
    ignoresSamples: false,
    requires: [],
    maxScore,
    caseScores: { accepted, rejected: 0 },
    validatorScores: name === 'sample' ? 'ignored' : 'current',
  };
}

/** `secret`, or a folder in it that has a `test_group.yaml`. `earlier` are the groups that it may require. */
function currentGroup(
  data: TestData,
  name: string,
  cases: TestCase[],
  earlier: string[],
  hasValidator: boolean,
) {
  const files = data.ofGroup(name);
  const draft = firstOf(files, 'scoring')?.keys('score', 'aggregation', 'require_pass');
  const maxField = firstOf(files, 'max_score') ?? draft?.score;
  const isSecret = name === 'secret';
  const declared = maxField?.text() === 'unbounded' ? undefined : maxField?.number(0, HUGE, 'number');
  const maxScore = maxField?.present || !isSecret ? declared : DEFAULT_MAX_SCORE;
  const aggregation =
    (firstOf(files, 'score_aggregation') ?? draft?.aggregation)?.oneOf('pass-fail', 'sum', 'min') ??
    (isSecret ? 'sum' : 'pass-fail');
  const requires = ((firstOf(files, 'require_pass') ?? draft?.require_pass)?.items() ?? []).map((item) => {
    const group = item.text() ?? '';
    if (!earlier.includes(group))
      item.refuse(`is ${JSON.stringify(group)}, but the groups before this one are ${earlier.join(', ')}`);
    return group;
  });
  const group = { ...groupOfCases(name, cases, aggregation, maxScore), requires };
  const place = `data/${name}/test_group.yaml`;
  const ofSource = staticCaseOf(name, cases);
  const members = membersOf(name, cases).filter((member) => member !== ofSource);
  const folders = members.filter((member) => typeof member === 'string');
  if (!isSecret || !folders.some((folder) => data.ofGroup(folder).length > 0)) {
    if (maxScore === undefined && (aggregation === 'pass-fail' || !hasValidator))
      throw mistake(place, 'max_score is missing or unbounded. Give the marks for this group, such as 25');
    return group;
  }
  const outside = members.find((member) => typeof member !== 'string' || data.ofGroup(member).length === 0);
  if (outside) {
    const path = `data/${typeof outside === 'string' ? outside : `${outside.name}.in`}`;
    throw mistake(
      path,
      'it is in no group. Where data/secret has groups, each case is in a folder with a test_group.yaml',
    );
  }
  const groups: Group[] = folders.map((folder, index) =>
    currentGroup(data, folder, within(cases, folder), [...earlier, ...folders.slice(0, index)], hasValidator),
  );
  const bounds = groups.map((member) => member.maxScore ?? Number.POSITIVE_INFINITY);
  if (ofSource) bounds.push(ofSource.staticValidation?.maxScore ?? 0);
  const attainable = aggregation === 'pass-fail' ? maxScore : AGGREGATIONS[aggregation](bounds);
  if (attainable === undefined)
    throw mistake(place, 'max_score is unbounded, which a pass-fail group cannot be');
  if (maxScore !== undefined && roundScore(attainable) > maxScore) {
    const worth = Number.isFinite(attainable) ? `are worth ${roundScore(attainable)}` : 'have no bound';
    throw mistake(
      place,
      `max_score is ${maxScore}${maxField?.present ? '' : ' by default'}, and its groups ${worth}`,
    );
  }
  return {
    ...group,
    members: ofSource ? [ofSource, ...groups] : groups,
    stopsAtFailure: false,
    maxScore: maxField?.present ? maxScore : roundScore(attainable),
  };
}

function currentTree(data: TestData, cases: TestCase[], hasValidator: boolean): Group {
  const secrets = within(cases, 'secret');
  if (secrets.length === 0) throw mistake('data/secret', 'it has no cases, and only they earn a score');
  const secret = currentGroup(data, 'secret', secrets, ['sample'], hasValidator);
  const samples = {
    ...groupOfCases('sample', within(cases, 'sample'), 'pass-fail', 0),
    stopsAtFailure: false,
  };
  return {
    ...groupOfCases('', [], 'sum', secret.maxScore),
    members: [samples, secret],
    ignoresSamples: true,
  };
}

/** Takes away the error that adding up fractions leaves, so that three thirds of 100 are 100. */
export const roundScore = (score: number): number => Number(score.toPrecision(12));

/** The tree of a scoring problem. In any other, a key that asks for scores is a mistake. */
export function readGroups(
  folder: Package,
  data: TestData,
  metadata: Metadata,
  cases: TestCase[],
  hasValidator: boolean,
): Group | undefined {
  const names = [...new Set(cases.flatMap(({ name }) => foldersOf(name)))];
  const files = names.flatMap((name) => data.ofGroup(name));
  const currentKeys = [...SCORING_KEYS.current, ...(metadata.isScoring ? STATIC_KEYS : [])];
  const [legacy, current] = [SCORING_KEYS.legacy, currentKeys].map((keys) => firstOf(files, ...keys));
  const custom = files
    .map((file) => file.get('grading'))
    .find((grading) => folder.sinceFormat2(() => grading.oneOf('default', 'custom')) === 'custom');
  if (!metadata.isScoring) {
    const lenient = files
      .map((file) => file.get('grader_flags'))
      .find((flags) => folder.sinceFormat2(() => flags.words().some((flag) => LENIENT_FLAGS.includes(flag))));
    folder.sinceFormat2(() =>
      (legacy ?? current ?? custom ?? lenient)?.refuse(
        'is for scoring problems. Add "type: scoring" to problem.yaml',
      ),
    );
    return undefined;
  }
  const legacyKey = legacy ?? custom ?? firstOf(files, 'grader_flags', 'on_reject');
  if (legacyKey && current)
    legacyKey.refuse(
      'is of the legacy format, and other groups are scored as 2025-09 has it. Use one or the other',
    );
  if (legacyKey || (metadata.isLegacy && !current))
    return legacyGroup(data, metadata, custom && readGrader(folder, custom), '', cases);
  for (const name of names) {
    if (isWithin(name, 'secret') && name.split('/').length <= 2) continue;
    firstOf(data.ofGroup(name), ...(name === 'sample' ? SCORING_KEYS.current : currentKeys))?.refuse(
      'belongs in data/secret, or in a folder directly in it',
    );
  }
  return currentTree(data, cases, hasValidator);
}
