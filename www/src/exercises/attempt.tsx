/** The reader's solution to one exercise. Solutions are kept in the browser. */
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Code } from '../editor/code.tsx';
import { isLanguage, type Language, languages } from '../editor/draft.ts';
import { useRunKeys } from '../editor/keys.ts';
import { compilerMarks } from '../editor/marks.ts';
import { CompilerProgress } from '../editor/progress.tsx';
import { usePreference, useStored } from '../storage.ts';
import { RunButton, Segments } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import type { Course, Exercise } from './types.ts';
import { type Request, useJudging } from './use-judging.ts';
import { Cases, Groups, Summary } from './verdicts.tsx';

const isText = (value: unknown) => typeof value === 'string';

function Status({ progress, cases, total, remote }: ReturnType<typeof useJudging>) {
  if (remote) return <>Waiting for the server…</>;
  if (progress) return <CompilerProgress progress={progress} />;
  return <>{total ? `${cases.length} of ${total} cases…` : 'Judging…'}</>;
}

function Upload({ onFiles }: { onFiles(files: File[]): void }) {
  const input = useRef<HTMLInputElement>(null);
  function chosen({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const files = [...(currentTarget.files ?? [])];
    // So that the same file can be chosen again once it is mended.
    currentTarget.value = '';
    if (files.length > 0) onFiles(files);
  }
  return (
    <div class="row">
      <button type="button" class="button small" onClick={() => input.current?.click()}>
        Submit files…
      </button>
      <span class="muted">Sources, or a zip or tar.gz, in place of the text above.</span>
      <input ref={input} type="file" multiple hidden onChange={chosen} />
    </div>
  );
}

export function Attempt({
  course,
  exercise,
  onSolved,
}: {
  course: Course;
  exercise: Exercise;
  onSolved(): void;
}) {
  const offered: Language[] = (['js', 'c', 'cpp'] as const).filter((name) =>
    exercise.languageCodes.includes(name === 'js' ? 'javascript' : name),
  );
  const { attachments } = exercise;
  const usual = offered.find((name) => `starter.${name}` in attachments) ?? offered[0] ?? 'c';
  const [preferred, setLanguage] = usePreference<Language>('exercise-language', usual, isLanguage);
  const language = offered.includes(preferred) ? preferred : usual;
  const starter =
    attachments[`starter.${language}`] ?? (language === 'cpp' ? attachments['starter.c'] : '') ?? '';
  const [source, setSource, problem] = useStored(`solution:${exercise.name}:${language}`, starter, isText);
  const file = `solution.${language}`;

  const [request, setRequest] = useState<Request>();
  const outcome = useJudging(course, exercise, request);
  const { judgement, cases, error, judging } = outcome;
  const start = (samplesOnly: boolean) => setRequest({ solution: { file, source }, samplesOnly });
  const triesSamples = course.submit !== undefined && exercise.samples.length > 0;
  useRunKeys(() => start(triesSamples));
  useEffect(() => {
    if (judgement?.verdict === 'AC' && !request?.samplesOnly) onSolved();
  }, [judgement]);

  const diagnostics = `${judgement?.message ?? ''}\n${judgement?.warnings ?? ''}`;
  const marks = useMemo(() => compilerMarks(diagnostics, file), [diagnostics, file]);
  const isJudgedText = request && 'source' in request.solution && request.solution.source === source;
  return (
    <div class="stack">
      {problem && <Notice tone="warn">{problem}</Notice>}
      <div class="card solution">
        <header>
          <Segments
            label="Language"
            value={language}
            options={Object.fromEntries(offered.map((name) => [name, languages[name]]))}
            onChange={setLanguage}
          />
          <output class="muted push">{judging && <Status {...outcome} />}</output>
          {triesSamples && (
            <button type="button" class="button" onClick={() => start(true)}>
              Run samples
            </button>
          )}
          <RunButton
            label="Submit"
            running={judging}
            onRun={() => start(false)}
            onStop={() => setRequest(undefined)}
          />
        </header>
        <Code
          documentId={`solution:${exercise.name}:${language}`}
          label="Solution"
          language={language}
          source={source}
          onChange={setSource}
          marks={isJudgedText ? marks : undefined}
        />
      </div>
      {course.submit && (
        <Upload onFiles={(uploads) => setRequest({ solution: { uploads }, samplesOnly: false })} />
      )}
      <Failure error={error} />
      <div aria-live="polite">
        {judgement && (
          <Summary judgement={judgement} samplesOnly={request?.samplesOnly} practice={!course.submit} />
        )}
      </div>
      {judgement?.groups && <Groups groups={judgement.groups} />}
      {cases.length > 0 && <Cases cases={cases} />}
    </div>
  );
}
