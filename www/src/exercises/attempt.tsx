/** The reader's solution to one exercise, and what the judge makes of it. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Judgement } from 'tutti-mpi/judge';
import { Code } from '../editor/code.tsx';
import { type Language, languages, newDraft } from '../editor/draft.ts';
import { otherLanguage } from '../editor/guess.ts';
import { useRunKeys } from '../editor/keys.ts';
import { compilerMarks } from '../editor/marks.ts';
import { CompilerProgress } from '../editor/progress.tsx';
import { once, RunButton, Segments } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useFilePicker } from '../ui/use-file-picker.tsx';
import { Printed } from './printed.tsx';
import { HowToPrint, judgesStdout } from './printing.tsx';
import type { Course, Exercise } from './types.ts';
import { type Request, useJudging } from './use-judging.ts';
import { useSolution } from './use-solution.ts';
import { Cases, Groups, Remarks, Summary } from './verdicts.tsx';

function Status({ progress, cases, total, remote }: ReturnType<typeof useJudging>) {
  if (remote) return <>Waiting for the server…</>;
  if (progress) return <CompilerProgress progress={progress} />;
  return <>{total ? `${cases.length} of ${total} cases…` : 'Judging…'}</>;
}

function Upload({ onFiles }: { onFiles(files: File[]): void }) {
  const [input, pick] = useFilePicker('Files to submit', { multiple: true }, onFiles);
  return (
    <div class="row">
      <button type="button" class="button small" onClick={pick}>
        Submit files…
      </button>
      <span class="muted">Sources, or a zip or tar.gz, in place of the text above.</span>
      {input}
    </div>
  );
}

function StartOver({ startOver, undoStartOver }: ReturnType<typeof useSolution>) {
  const action = startOver ?? undoStartOver;
  if (!action) return null;
  // One button, so the keyboard's focus stays. A double click would undo itself.
  return (
    <button type="button" class="button small" onClick={once(action)}>
      {startOver ? 'Start over' : 'Bring my text back'}
    </button>
  );
}

function Misplaced({ other, solution }: { other: Language; solution: ReturnType<typeof useSolution> }) {
  const name = languages[other];
  return (
    <Notice
      tone="warn"
      title={`This looks like ${name}, but it is judged as ${languages[solution.language]}`}
    >
      {other in solution.options
        ? `Choose ${name} above, and paste it there.`
        : `This exercise takes no ${name}.`}
    </Notice>
  );
}

interface Props {
  course: Course;
  exercise: Exercise;
  /** Hears of each judgement of all the cases. */
  onJudged(judgement: Judgement): void;
}

export function Attempt({ course, exercise, onJudged }: Props) {
  const solution = useSolution(exercise);
  const { language, source } = solution;
  const file = `solution.${language}`;

  const [request, setRequest] = useState<Request>();
  const outcome = useJudging(course, exercise, request);
  const { judgement, cases, error, judging } = outcome;
  const start = (samplesOnly: boolean, uploads?: File[]) =>
    setRequest({ file, source, uploads, samplesOnly });
  const triesSamples = course.submit !== undefined && exercise.samples.length > 0;
  useRunKeys(() => start(triesSamples));
  useEffect(() => {
    if (judgement && !request?.samplesOnly) onJudged(judgement);
  }, [judgement]);

  // A failure stays while the reader mends it. Nothing else stays under code that it is not about.
  const isCurrent = request?.file === file && request.source === source;
  const isMending = request?.file === file && !request.uploads && judgement?.verdict !== 'AC';
  const other = otherLanguage(newDraft(language, source));
  // The errors of a program in the wrong language only mislead.
  const shown =
    (isCurrent || isMending) && !(other && judgement?.verdict === 'CE' && !request.uploads)
      ? judgement
      : undefined;

  const results = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (isCurrent && (judgement || error)) results.current?.scrollIntoView({ block: 'nearest' });
  }, [judgement, error]);

  const diagnostics = `${judgement?.message ?? ''}\n${judgement?.warnings ?? ''}`;
  const marks = useMemo(() => compilerMarks(diagnostics, file), [diagnostics, file]);
  const howToPrint = <HowToPrint exercise={exercise} language={language} />;
  return (
    <div class="stack">
      {solution.problem && <Notice tone="warn">{solution.problem}</Notice>}
      <div class="card solution">
        <header>
          <Segments
            label="Language"
            value={language}
            options={solution.options}
            onChange={solution.setLanguage}
          />
          <output class="muted push">{judging && <Status {...outcome} />}</output>
          <div class="field actions">
            {triesSamples && (
              <button type="button" class="button" onClick={once(() => start(true))}>
                Run samples
              </button>
            )}
            <RunButton
              label="Submit"
              running={judging}
              onRun={() => start(false)}
              onStop={() => setRequest(undefined)}
            />
          </div>
        </header>
        <Code
          documentId={solution.id}
          label="Solution"
          language={language}
          source={source}
          onChange={solution.setSource}
          marks={isCurrent && !request.uploads ? marks : undefined}
        />
        <footer>
          {howToPrint}
          <StartOver {...solution} />
        </footer>
      </div>
      {course.submit && <Upload onFiles={(uploads) => start(false, uploads)} />}
      <div ref={results} class="stack outcome" aria-live="polite">
        {other && <Misplaced other={other} solution={solution} />}
        <Failure error={error} />
        {shown && request && (
          <Summary
            judgement={shown}
            request={request}
            practice={!course.submit}
            outdated={!isCurrent}
            advice={judgesStdout(exercise) && howToPrint}
          />
        )}
      </div>
      {shown && <Remarks judgement={shown} />}
      {isCurrent && shown?.groups && <Groups groups={shown.groups} />}
      {shown && <Printed exercise={exercise} cases={cases} />}
      {isCurrent && cases.length > 0 && <Cases cases={cases} />}
    </div>
  );
}
