/**
 * The editor. It shows the reader's own draft or, while the address names one, an example or a shared program.
 * Those never touch the draft unasked, and nothing runs until the reader says so.
 */
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { linkTo, type Route } from '../shell/route.ts';
import { type Change, useStored } from '../storage.ts';
import { CopyField, Counter, RunButton, Segments, Toggle } from '../ui/controls.tsx';
import { Icon } from '../ui/icon.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { Code } from './code.tsx';
import { type Draft, draftFormat, languages, MAX_RANKS, textOf, withFiles } from './draft.ts';
import { exampleGroups, loadExample } from './examples.ts';
import { RUN_KEYS, useRunKeys } from './keys.ts';
import { adopt, useOwnDraft } from './own.ts';
import { Results } from './results.tsx';
import { decodeDraft, encodeDraft } from './share.ts';
import { useJob } from './use-job.ts';

function Examples() {
  return (
    <select
      class="push examples"
      aria-label="Examples"
      value=""
      onChange={({ currentTarget }) => {
        location.hash = `#/editor/${currentTarget.value}`;
      }}
    >
      <option value="" disabled>
        Examples
      </option>
      {exampleGroups.map(({ title, names }) => (
        <optgroup key={title} label={title}>
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

function ShareLink({ draft }: { draft: Draft }) {
  const { value: code, error } = useAsync(() => encodeDraft(draft), [draft]);
  if (error) return <Failure error={error} />;
  return (
    <Notice>
      <p>This link holds the program and its settings. Nothing is uploaded.</p>
      <CopyField label="Link" text={code ? linkTo('editor', { program: code }) : ''} />
    </Notice>
  );
}

interface Props {
  draft: Draft;
  onChange(change: Change<Draft>): void;
  problem: string | undefined;
  /** Names the program, above its text. */
  heading: ComponentChildren;
  children?: ComponentChildren;
}

function Workbench({ draft, onChange, problem, heading, children }: Props) {
  const job = useJob();
  const [sharing, setSharing] = useState(false);
  const change = (changes: Partial<Draft>) => onChange((latest) => ({ ...latest, ...changes }));
  useRunKeys(() => job.start(draft));
  return (
    <div class="workbench">
      <h1 class="unseen">Editor</h1>
      <div class="row">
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
        <button
          type="button"
          class="button push"
          aria-label="Share"
          aria-expanded={sharing}
          onClick={() => setSharing(!sharing)}
        >
          <Icon name="share" />
          <span class="roomy">Share</span>
        </button>
      </div>
      {children}
      {problem && <Notice tone="warn">{problem}</Notice>}
      {sharing && <ShareLink draft={draft} />}
      <div class="panes">
        <div class="card">
          <header>
            {heading}
            <Examples />
          </header>
          <Code
            documentId={draft.language}
            label="Program"
            language={draft.language}
            source={textOf(draft, draft.main)}
            marks={job.draft?.files === draft.files ? job.marks : undefined}
            onChange={(source) => onChange((latest) => withFiles(latest, { [draft.main]: source }))}
          />
          <details class="inputs">
            <summary>Input{(draft.args || draft.stdin) && <span class="muted"> (set)</span>}</summary>
            <div class="stack">
              <label class="labelled">
                <span>Arguments</span>
                <input
                  type="text"
                  spellcheck={false}
                  value={draft.args}
                  onInput={(event) => change({ args: event.currentTarget.value })}
                />
              </label>
              <label class="labelled">
                <span>Standard input, for rank 0</span>
                <textarea
                  rows={3}
                  spellcheck={false}
                  value={draft.stdin}
                  onInput={(event) => change({ stdin: event.currentTarget.value })}
                />
              </label>
            </div>
          </details>
        </div>
        <Results job={job} hint={`Press Run, or ${RUN_KEYS}. Each rank is a thread of this tab.`} />
      </div>
    </div>
  );
}

function Own() {
  const { draft, setDraft, setLanguage, problem } = useOwnDraft();
  const heading = (
    <Segments label="Language" value={draft.language} options={languages} onChange={setLanguage} />
  );
  return <Workbench draft={draft} onChange={setDraft} problem={problem} heading={heading} />;
}

/** An example or a shared program. Changes to it last as long as the tab. */
function Borrowed({ id, original, example }: { id: string; original: Draft; example: string }) {
  const [draft, setDraft, problem] = useStored(`borrowed:${id}`, original, draftFormat, 'sessionStorage');
  const [refusal, setRefusal] = useState<string>();
  const language = languages[draft.language];
  function keep() {
    const refusal = adopt(draft);
    if (refusal) setRefusal(refusal);
    else location.hash = '#/editor';
  }
  return (
    <Workbench
      draft={draft}
      onChange={setDraft}
      problem={refusal ?? problem}
      heading={<h2>{example || `Shared ${language} program`}</h2>}
    >
      <Notice>
        <div class="row">
          <p>
            {example ? 'This is an example.' : 'Someone shared this program. Read it before you press Run.'}{' '}
            Changes to it last as long as this tab.
          </p>
          <div class="field push">
            <button type="button" class="button small" onClick={keep}>
              Replace my {language} draft
            </button>
            <a class="button small" href="#/editor">
              Close
            </a>
          </div>
        </div>
      </Notice>
    </Workbench>
  );
}

function Opened({ example, code }: { example: string; code: string | null }) {
  const { value, error } = useAsync(() => (code === null ? loadExample(example) : decodeDraft(code)), []);
  if (value) return <Borrowed id={code ?? example} original={value} example={code === null ? example : ''} />;
  return (
    <div class="page narrow">
      <Failure error={error} />
      {error !== undefined && <a href="#/editor">Go to my draft</a>}
    </div>
  );
}

export function View({ item, query }: Route) {
  const code = query.get('program');
  return code === null && !item ? <Own /> : <Opened key={code ?? item} example={item} code={code} />;
}
