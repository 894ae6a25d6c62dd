/** What a run takes besides its files: arguments, standard input, and the compiler's flags. */
import './inputs.css';
import { Counter, Select, TextField } from '../ui/controls.tsx';
import { type Draft, isCompiled, MAX_THREADS, splitArguments } from './draft.ts';
import { isFolder, pathsOf, syntaxOf } from './files.ts';

export function Inputs({ draft, onChange }: { draft: Draft; onChange(changes: Partial<Draft>): void }) {
  const { language, args, stdin, stdinFile = '', flags, threads } = draft;
  const data = pathsOf(draft).filter((path) => path === stdinFile || !(syntaxOf(path) || isFolder(path)));
  const hasCompiler = isCompiled(language);
  return (
    <details class="inputs">
      <summary>
        {hasCompiler ? 'Input and flags' : 'Input'}
        {(args || stdin || stdinFile || flags) && <span class="muted"> (set)</span>}
      </summary>
      <div>
        <TextField label="Arguments" value={args} onChange={(args) => onChange({ args })} />
        {hasCompiler && (
          <TextField
            label="Compiler flags"
            placeholder="-O3 -DN=512"
            value={flags}
            onChange={(flags) => onChange({ flags })}
          />
        )}
        {splitArguments(args).some((word) => /^[<>|]/.test(word)) && (
          <p class="muted">
            There is no shell here, so the program gets {'<, > and |'} as arguments. To read a file as
            standard input, add it to the project and choose it below.
          </p>
        )}
        {!stdinFile && (
          <label class="labelled">
            <span>Standard input, for rank 0</span>
            <textarea
              rows={2}
              spellcheck={false}
              value={stdin}
              onInput={(event) => onChange({ stdin: event.currentTarget.value })}
            />
          </label>
        )}
        {(data.length > 0 || hasCompiler) && (
          <div class="row">
            {data.length > 0 && (
              <Select
                label="Standard input from"
                value={stdinFile}
                options={{ '': 'typed text', ...Object.fromEntries(data.map((path) => [path, path])) }}
                onChange={(path) => onChange({ stdinFile: path || undefined })}
              />
            )}
            {hasCompiler && (
              <Counter
                label="OpenMP threads"
                value={threads}
                min={1}
                max={MAX_THREADS}
                onChange={(threads) => onChange({ threads })}
              />
            )}
          </div>
        )}
      </div>
    </details>
  );
}
