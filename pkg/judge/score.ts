/** Gives the marks of a scoring problem, and runs only the cases that they depend on. */
import { AGGREGATIONS, type Grader, type Group, isGroup, roundScore } from './problem/groups.ts';
import type { Problem, TestCase } from './problem/index.ts';
import type { Judgement, Verdict } from './types.ts';

export type Marks = Pick<Judgement, 'score' | 'maxScore' | 'groups'>;

/** Of a case on all its counts of ranks, or of a group. The verdict is that of the first run that failed, or a grader's. */
export interface Outcome {
  verdict: Verdict;
  passed: boolean;
  score: number;
}

export interface Cases {
  judge(test: TestCase, group: Group): Promise<Outcome>;
  /** Asks the problem's own grader. */
  grade(grader: Grader, members: Outcome[]): Promise<Outcome>;
  /** Hears of a case that has no part in the score. */
  skip(test: TestCase, group: Group): Promise<void>;
}

/** The groups whose marks are shown: those of `secret` if it is divided into groups, and samples that earn marks. */
export function reportedGroups({ members, ignoresSamples }: Group): Group[] {
  return members.filter(isGroup).flatMap((group) => {
    if (group.name === 'sample') return ignoresSamples || group.maxScore === 0 ? [] : [group];
    const ran = group.members.filter((member) => isGroup(member) || !member.staticValidation);
    return ran.length > 0 && ran.every(isGroup) ? ran : [group];
  });
}

function marksOf(root: Group, outcomes: Map<string, Outcome>): Marks {
  const scoreOf = ({ name, maxScore }: Group) => ({
    score: roundScore(outcomes.get(name)?.score ?? 0),
    ...(maxScore !== undefined && { maxScore }),
  });
  const groups = reportedGroups(root).map((group) => {
    const verdict = outcomes.get(group.name)?.verdict;
    return { name: group.name, ...(verdict && { verdict }), ...scoreOf(group) };
  });
  return { ...scoreOf(root), groups };
}

/** What is known of a submission that ran no case. */
export function unjudged({ cases, scoring }: Problem): Pick<Judgement, 'cases' | 'total'> & Marks {
  const total = cases.flatMap(({ runs }) => runs).length;
  return { cases: [], total, ...(scoring && marksOf(scoring, new Map())) };
}

function aggregate({ aggregation, passesWith, maxScore = 0 }: Group, members: Outcome[]): Outcome {
  const passes = members.map(({ passed }) => passed);
  const passed = { all: !passes.includes(false), any: passes.includes(true), none: true }[passesWith];
  const scores = members.length > 0 ? members.map(({ score }) => score) : [0];
  return {
    verdict: members.find(({ verdict }) => verdict !== 'AC')?.verdict ?? 'AC',
    passed,
    score: aggregation === 'pass-fail' ? Number(passed) * maxScore : AGGREGATIONS[aggregation](scores),
  };
}

/** That of a group whose requirement failed. */
const NOT_RUN: Outcome = { verdict: 'AC', passed: false, score: 0 };

export async function score(root: Group, cases: Cases): Promise<Marks & { verdict: Verdict }> {
  const outcomes = new Map<string, Outcome>();
  const skip = async (member: Group | TestCase, parent: Group): Promise<void> => {
    if (!isGroup(member)) return cases.skip(member, parent);
    for (const inner of member.members) await skip(inner, member);
  };
  const judge = async (member: Group | TestCase, parent: Group): Promise<Outcome> => {
    if (!isGroup(member)) return cases.judge(member, parent);
    if (!member.requires.every((name) => outcomes.get(name)?.passed)) {
      await skip(member, parent);
      return NOT_RUN;
    }
    const counted: Outcome[] = [];
    for (const inner of member.members) {
      if (member.stopsAtFailure && counted.at(-1)?.passed === false) await skip(inner, member);
      else counted.push(await judge(inner, member));
    }
    let outcome = aggregate(member, counted.slice(Number(member.ignoresSamples)));
    if (member.grader) {
      const graded = await cases.grade(member.grader, counted);
      outcome = outcome.verdict === 'AC' ? graded : { ...graded, verdict: outcome.verdict };
    }
    outcomes.set(member.name, outcome);
    return outcome;
  };
  const { verdict } = await judge(root, root);
  return { verdict, ...marksOf(root, outcomes) };
}
