/** What the judge said, case by case. */
import type { ComponentChildren } from 'preact';
import type { CaseResult, Judgement, Verdict } from 'tutti-mpi/judge';
import { bytes, plural, whole } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import type { Request } from './use-judging.ts';

const names: Record<Verdict, string> = {
  AC: 'Accepted',
  WA: 'Wrong answer',
  CE: 'Compile error',
  RTE: 'Run-time error',
  TLE: 'Time limit exceeded',
  MLE: 'Memory limit exceeded',
  OLE: 'Output limit exceeded',
  DEADLOCK: 'Deadlock',
  MPI_ERROR: 'Wrong use of MPI',
  RULE: 'Rule broken',
};

export const marks = (score: number) => score.toLocaleString('en', { maximumFractionDigits: 2 });
export const outOf = (score: number, most: number | undefined) =>
  most === undefined ? marks(score) : `${marks(score)} of ${marks(most)}`;

export const groupName = (name: string) => name.replace(/^secret\//, '');

/** As in "sample/1 on 4 ranks". */
export function nameCase({ name, ranks, threads }: CaseResult): string {
  return `${name} on ${plural(ranks, 'rank')}${threads === undefined ? '' : ` of ${plural(threads, 'thread')}`}`;
}

function FailedCase({ result, advice }: { result: CaseResult; advice: ComponentChildren }) {
  const { group, verdict, byRank } = result;
  return (
    <>
      <p>
        It fails <b>{nameCase(result)}</b>
        {group && `, in the group ${groupName(group)}`}:
      </p>
      <pre>{result.message}</pre>
      {!byRank && <p class="muted">That case is secret, and so is what your program printed on it.</p>}
      {verdict === 'WA' && byRank?.some(({ stdout }) => stdout) && advice}
    </>
  );
}

export function Summary(props: {
  judgement: Judgement;
  request: Request;
  practice: boolean;
  /** Whether the text has been edited since. */
  outdated: boolean;
  /** For a wrong answer, which may come of printing in the wrong place. */
  advice: ComponentChildren;
}) {
  const { verdict, message, cases, total, score, maxScore } = props.judgement;
  const { samplesOnly, uploads } = props.request;
  const failed = cases.find((result) => result.verdict !== 'AC');
  const passed = verdict === 'AC';
  const name = passed && samplesOnly ? 'The samples pass' : names[verdict];
  const title = score === undefined ? name : `${name}: ${outOf(score, maxScore)} marks`;
  const tone = passed ? 'good' : score ? 'warn' : 'bad';
  return (
    <Notice {...(props.outdated ? { title: `Before your edit: ${title}` } : { title, tone })}>
      {uploads && <p>This is about your {uploads.map(({ name }) => name).join(', ')}, not the text above.</p>}
      {failed ? <FailedCase result={failed} advice={props.advice} /> : !passed && <pre>{message}</pre>}
      {passed && samplesOnly && <p>Submit to have the secret cases judged too.</p>}
      {passed && !samplesOnly && (
        <p>
          All {total} cases pass. {props.practice && 'A verdict in your own browser is practice.'}
        </p>
      )}
    </Notice>
  );
}

/** What the judge said beside its verdict. */
export function Remarks({ judgement: { warnings, notes, cases } }: { judgement: Judgement }) {
  const remarks = {
    'The compiler warns': warnings,
    'The strict checks warn': cases.find((result) => result.warnings)?.warnings,
    'About your files': notes?.join('\n'),
  };
  return (
    <>
      {Object.entries(remarks).map(
        ([title, text]) =>
          text?.trim() && (
            <Notice key={title} tone="warn" title={title}>
              <pre>{text.trimEnd()}</pre>
            </Notice>
          ),
      )}
    </>
  );
}

function VerdictCell({ verdict }: { verdict: Verdict | undefined }) {
  if (verdict === undefined) return <td class="muted">Not run</td>;
  return (
    <td class={verdict === 'AC' ? 'verdict tone-good' : 'verdict tone-bad'} title={names[verdict]}>
      {verdict}
    </td>
  );
}

function Table({
  kind,
  columns,
  children,
}: {
  kind: string;
  columns: string[];
  children: ComponentChildren;
}) {
  return (
    <div class="card">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="scroll" aria-label={`Results by ${columns[0]?.toLowerCase()}`} tabIndex={0}>
        <table class={`table ${kind}`}>
          <thead>
            <tr>
              {columns.map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>{children}</tbody>
        </table>
      </section>
    </div>
  );
}

export function Groups({ groups }: { groups: NonNullable<Judgement['groups']> }) {
  return (
    <Table kind="groups" columns={['Group', 'Verdict', 'Marks']}>
      {groups.map(({ name, verdict, score, maxScore }) => (
        <tr key={name}>
          <td>{groupName(name)}</td>
          <VerdictCell verdict={verdict} />
          <td>{outOf(score, maxScore)}</td>
        </tr>
      ))}
    </Table>
  );
}

export function Cases({ cases }: { cases: CaseResult[] }) {
  const timed = cases.some(({ figures }) => figures?.speedup !== undefined);
  const machine = cases.some(({ threads }) => threads !== undefined) ? 'Ranks × threads' : 'Ranks';
  const columns = ['Case', machine, 'Verdict', 'Rounds', 'Messages', 'Sent', ...(timed ? ['Speed-up'] : [])];
  return (
    <Table kind="cases" columns={columns}>
      {cases.map(({ name, ranks, threads, verdict, figures }) => (
        <tr key={`${name} ${ranks} ${threads}`}>
          <td>{name}</td>
          <td>{threads === undefined ? ranks : `${ranks} × ${threads}`}</td>
          <VerdictCell verdict={verdict} />
          <td>{figures && whole(figures.rounds)}</td>
          <td>{figures && whole(figures.messages)}</td>
          <td>{figures && bytes(figures.bytes)}</td>
          {timed && <td>{figures?.speedup && `${figures.speedup.toFixed(2)}×`}</td>}
        </tr>
      ))}
    </Table>
  );
}
