/** What a solution printed, rank by rank, on a case of the reader's choice. The judge gives nothing of a secret one. */
import { useState } from 'preact/hooks';
import type { CaseResult } from 'tutti-mpi/judge';
import { Select } from '../ui/controls.tsx';
import { Rank } from '../ui/rank.tsx';
import type { Exercise } from './types.ts';
import { nameCase } from './verdicts.tsx';

/** A longer answer is in the statement, with its download. */
const SHOWN_ANSWER = 2000;

function Stream({
  title,
  result,
  stream,
}: {
  title: string;
  result: CaseResult;
  stream: 'stdout' | 'stderr';
}) {
  const ranks = result.byRank?.filter((output) => output[stream] !== '') ?? [];
  if (ranks.length === 0) return null;
  return (
    <div class={`from-${stream}`}>
      <h3 class="title">{title}</h3>
      {ranks.map((output) => (
        <div key={output.rank} class="ranked">
          <Rank rank={output.rank} />
          <pre>{output[stream].trimEnd()}</pre>
        </div>
      ))}
    </div>
  );
}

function titlesOf({ harnessed, outputFile }: Exercise) {
  if (harnessed) return { stdout: 'The answer that came of your function', stderr: 'Your own printing' };
  if (outputFile) return { stdout: 'Standard output, not judged', stderr: 'Standard error, not judged' };
  return { stdout: 'Standard output: your answer', stderr: 'Standard error, not judged' };
}

export function Printed({ exercise, cases }: { exercise: Exercise; cases: CaseResult[] }) {
  const [chosen, setChosen] = useState<string>();
  const open = cases.filter(({ byRank }) => byRank !== undefined);
  const result =
    open.find((each) => nameCase(each) === chosen) ??
    open.find(({ verdict }) => verdict !== 'AC') ??
    open.at(-1);
  if (!result) return null;
  const titles = titlesOf(exercise);
  const isCompared = result.verdict === 'WA' && !exercise.outputFile;
  const answer = isCompared && exercise.samples.find(({ name }) => name === result.name)?.answer.trimEnd();
  return (
    <div class="card">
      <header>
        <Select
          label="Output of"
          value={nameCase(result)}
          options={Object.fromEntries(open.map((each) => [nameCase(each), nameCase(each)]))}
          onChange={setChosen}
        />
      </header>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section class="printed padded stack scroll" aria-label="Output" tabIndex={0}>
        {result.byRank?.length === 0 && <p class="muted">Nothing was printed.</p>}
        <Stream title={titles.stdout} result={result} stream="stdout" />
        {answer && (
          <div class="expected">
            <h3 class="title">The sample’s answer</h3>
            <pre>{answer.length > SHOWN_ANSWER ? `${answer.slice(0, SHOWN_ANSWER)}…` : answer}</pre>
          </div>
        )}
        <Stream title={titles.stderr} result={result} stream="stderr" />
      </section>
    </div>
  );
}
