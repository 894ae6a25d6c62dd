/** The datatype explorer: a type's bytes and bounds, and where each rank's part of a real gather lands. */
import './datatypes.css';
import { useMemo, useRef } from 'preact/hooks';
import { Code } from '../editor/code.tsx';
import type { Route } from '../shell/route.ts';
import { flag, integer, text, useSettings } from '../shell/settings.ts';
import { isText, useStored } from '../storage.ts';
import { Counter, Tabs, TextField, Toggle } from '../ui/controls.tsx';
import { Failure, Notice } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { useWorld } from '../ui/use-world.ts';
import { Mistake } from './declaration.ts';
import { explore } from './gather.ts';
import { type Preset, presets } from './presets.ts';
import { Results } from './results.tsx';

/** So that not every keystroke runs a job. */
const PAUSE_MS = 200;
const MAX_RANKS = 16;
const MAX_EXTENT = 999_999;
const LABEL = 'The array and the type';

function List({ label, value, onChange }: { label: string; value: string; onChange(text: string): void }) {
  return (
    <TextField
      label={label}
      class="field list"
      style={{ width: `${Math.max(value.length, 6) + 4}ch` }}
      value={value}
      onChange={onChange}
    />
  );
}

function Explorer({ name, setup: preset }: Preset) {
  const [setup, change] = useSettings({
    source: text(preset.source),
    resize: flag(preset.resize),
    extent: integer(preset.extent, -MAX_EXTENT, MAX_EXTENT),
    counts: text(preset.counts),
    displs: text(preset.displs),
    ranks: integer(preset.ranks, 1, MAX_RANKS),
  });
  const { source } = setup;
  const edited = JSON.stringify(setup, Object.keys(preset)) !== JSON.stringify(preset);
  // Anyone can put code in a link, so only what was typed or accepted in this tab runs unasked.
  const [accepted, accept] = useStored(`datatypes:${name}`, '', isText, 'sessionStorage');
  const foreign = source !== preset.source && source !== accepted;
  function edit(source: string) {
    if (source !== preset.source) accept(source);
    change({ source });
  }

  const world = useWorld(setup.ranks);
  const begun = useRef(false);
  const { value, error, busy } = useAsync(
    async (signal) => {
      if (foreign) return undefined;
      if (begun.current) await new Promise((resume) => setTimeout(resume, PAUSE_MS));
      begun.current = true;
      signal.throwIfAborted();
      return explore(await world(), setup, signal);
    },
    [foreign, ...Object.values(setup)],
  );
  const marks = useMemo(
    () =>
      error instanceof Mistake && error.line
        ? [{ line: error.line, severity: 'error' as const, message: error.message }]
        : [],
    [error],
  );
  return (
    <>
      {foreign && (
        <Notice>
          <div class="row">
            <p>This code came with the address. Read it before you run it.</p>
            <button type="button" class="button small push" onClick={() => accept(source)}>
              Run this code
            </button>
          </div>
        </Notice>
      )}
      <div class="card declaration">
        {foreign ? (
          <Code key="foreign" label={LABEL} language="js" source={source} />
        ) : (
          <Code
            label={LABEL}
            documentId={`datatypes:${name}`}
            language="js"
            source={source}
            marks={marks}
            onChange={edit}
          />
        )}
        <footer class="row">
          <Toggle label="resized" value={setup.resize} onChange={(resize) => change({ resize })} />
          {setup.resize && (
            <Counter
              label="Extent"
              value={setup.extent}
              min={-MAX_EXTENT}
              max={MAX_EXTENT}
              onChange={(extent) => change({ extent })}
            />
          )}
          <Counter
            label="Ranks"
            value={setup.ranks}
            min={1}
            max={MAX_RANKS}
            onChange={(ranks) => change({ ranks })}
          />
          <List label="Counts" value={setup.counts} onChange={(counts) => change({ counts })} />
          <List label="Displacements" value={setup.displs} onChange={(displs) => change({ displs })} />
          {edited && (
            <a
              class="button small push"
              href={`#/datatypes${name && `/${name}`}`}
              title="The browser’s Back button brings your changes back"
            >
              Reset
            </a>
          )}
        </footer>
      </div>
      <Failure error={error} />
      <div class="layouts fades" aria-busy={busy} inert={error !== undefined}>
        {value && <Results of={value} onApply={change} />}
      </div>
      <p class="muted legend">
        The code is JavaScript. It declares a datatype, <code>type</code>, and the root’s <code>array</code>.
        It can use <code>MPI_INT</code> and the like, <code>sizeof</code>, the number of ranks as{' '}
        <code>size</code>, and MPI’s constructors, such as <code>vector</code>, <code>indexed</code> and{' '}
        <code>struct</code>. Counts and displacements are those of <code>MPI_Gatherv</code>: one for each
        rank, one for all, or a list that ends in dots.
      </p>
    </>
  );
}

export function View({ item }: Route) {
  const preset = presets.find(({ name }) => name === item) ?? (presets[0] as Preset);
  return (
    <div class="page datatypes">
      <Tabs
        label="Cases"
        view="datatypes"
        value={preset.name}
        options={Object.fromEntries(presets.map(({ name, tab }) => [name, tab]))}
      />
      <div class="introduction">
        <h1>Where a gather’s bytes land</h1>
        <p class="lead">{preset.note}</p>
      </div>
      <Explorer key={preset.name} {...preset} />
    </div>
  );
}
