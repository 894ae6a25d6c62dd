/** A project beside its results, under the controls that run it. */
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { linkTo } from '../shell/route.ts';
import { CopyField, Counter, RunButton, Segments, ShareButton, Toggle } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import type { Bytes } from './attachments.ts';
import { BorrowedNotice, Examples } from './borrowed.tsx';
import { type Draft, languages, MAX_RANKS, withFiles } from './draft.ts';
import { addFiles, FileMenus } from './file-menus.tsx';
import { Inputs } from './inputs.tsx';
import { RUN_KEYS, useRunKeys } from './keys.ts';
import type { Mark } from './marks.ts';
import { useMisplaced } from './misplaced.tsx';
import { showOwn } from './own.ts';
import { type Origin, type Project, useProject } from './project.ts';
import { type Attempt, ProjectMenu, UndoNotice } from './project-menu.tsx';
import { Results } from './results.tsx';
import { encodeDraft } from './share.ts';
import { type Job, useJob } from './use-job.ts';
import { FileBar, FileContents } from './viewer.tsx';

function ShareLink({ draft }: { draft: Draft }) {
  const { value: code, error } = useAsync(() => encodeDraft(draft), [JSON.stringify(draft)]);
  if (error) return <Failure error={error} />;
  return (
    <Notice>
      <p>This link holds the project and its settings. Nothing is uploaded.</p>
      <CopyField label="Link" text={code ? linkTo('editor', { program: code }) : ''} />
    </Notice>
  );
}

/** Gives the function, and what to show of the last attempt on this project. */
function useAttempts(key: string) {
  const [outcome, setOutcome] = useState<{ news?: string; error?: unknown }>({});
  useLayoutEffect(() => setOutcome({}), [key]);
  const attempt: Attempt = (work) => {
    setOutcome({});
    work().then(
      (news) => news && setOutcome({ news }),
      (error) => setOutcome({ error }),
    );
  };
  const report = outcome.news ? (
    <Notice tone="good">{outcome.news}</Notice>
  ) : (
    <Failure error={outcome.error} />
  );
  return [attempt, report] as const;
}

/** The job's marks on the files that have not changed since it ran. Its first error opens that file. */
function useMarks(job: Job, { draft, path, open }: Project): [all: Mark[], inOpenFile: Mark[]] {
  const all = job.marks.filter(
    ({ file }) => Object.hasOwn(draft.files, file) && job.draft?.files[file] === draft.files[file],
  );
  const inOpenFile = all.filter(({ file }) => file === path);
  useEffect(() => {
    const errors = all.filter(({ severity }) => severity === 'error');
    if (errors[0] && !errors.some(({ file }) => file === path)) open(errors[0].file);
  }, [job.marks]);
  return [all, useMemo(() => inOpenFile, [job.marks, path, inOpenFile.length])];
}

export function Workbench({ origin }: { origin: Origin }) {
  const project = useProject(origin);
  const { key, kind, draft, path } = project;
  const job = useJob();
  // Results under another program would pass for its own.
  useLayoutEffect(() => job.clear, [key, project.replacedAt]);
  const [marks, openMarks] = useMarks(job, project);
  const [attempt, report] = useAttempts(key);
  const misplaced = useMisplaced(project, attempt);
  const failedAsMisplaced = job.phase === 'failed' && job.draft?.files === draft.files && misplaced;
  const [sharing, setSharing] = useState(false);
  const change = (changes: Partial<Draft>) => project.set((latest) => ({ ...latest, ...changes }));
  const withText = (text: string) => (latest: Draft) => withFiles(latest, { [path]: text });
  useRunKeys(() => job.start(draft));
  return (
    <div class="workbench">
      <h1 class="unseen">Editor</h1>
      <div class="row toolbar">
        <RunButton label="Run" running={job.busy} onRun={() => job.start(draft)} onStop={job.stop} />
        <Counter
          label="Ranks"
          value={draft.ranks}
          min={1}
          max={MAX_RANKS}
          onChange={(ranks) => change({ ranks })}
        />
        <Toggle
          label="Check"
          value={draft.check}
          onChange={(check) => change({ check })}
          hint="Also finds mismatched types, leaks, races, and sends that work only thanks to buffering"
        />
        <div class="field push">
          <ProjectMenu project={project} attempt={attempt} />
          <ShareButton open={sharing} onChange={setSharing} />
        </div>
      </div>
      {kind !== 'own' && <BorrowedNotice project={project} />}
      <UndoNotice project={project} />
      {project.problem && <Notice tone="warn">{project.problem}</Notice>}
      {report}
      {sharing && <ShareLink draft={draft} />}
      <div class="panes">
        <div class="card project">
          <header>
            {kind === 'own' ? (
              <Segments label="Language" value={draft.language} options={languages} onChange={showOwn} />
            ) : (
              <h2>{project.title}</h2>
            )}
            <Examples project={project} />
          </header>
          <FileBar draft={draft} path={path} marks={marks} onChoose={project.open}>
            <FileMenus project={project} attempt={attempt} />
          </FileBar>
          {!failedAsMisplaced && misplaced}
          <FileContents
            draft={draft}
            path={path}
            marks={openMarks}
            editing={{
              id: key,
              onEdit: (text) => project.set(withText(text)),
              onConvert: (text) => project.replace(`Converted ${path} to UTF-8.`, withText(text), [path]),
            }}
          />
          <Inputs draft={draft} onChange={change} />
        </div>
        <Results
          job={job}
          hint={`Press Run, or ${RUN_KEYS}. Each rank is a thread of this tab.`}
          failure={failedAsMisplaced}
          onKeep={(path, bytes) =>
            attempt(() => addFiles(project, [{ path, size: bytes.length, read: async () => bytes as Bytes }]))
          }
        />
      </div>
    </div>
  );
}
