/** The files that a run wrote, to view, save, or take into the project. */
import './project.css';
import { useState } from 'preact/hooks';
import { Select } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { bytes as inBytes, plural } from '../ui/format.ts';
import { Failure } from '../ui/notice.tsx';
import { Preview } from './preview.tsx';
import { saveFile, saveFilesAsZip } from './save.ts';

/** More than this are named only in the dialog. */
const MAX_NAMED = 3;

export type OnKeep = (path: string, bytes: Uint8Array) => void;

export function Written({
  files,
  onKeep,
}: {
  files: Record<string, Uint8Array>;
  onKeep?: OnKeep | undefined;
}) {
  const paths = Object.keys(files).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const [path, setPath] = useState('');
  const [error, setError] = useState<unknown>();
  const bytes = files[path];
  const button = (label: string, onClick: () => void) => (
    <button key={label} type="button" class="button small" onClick={onClick}>
      {label}
    </button>
  );
  const [unnamed, ...others] = paths.slice(MAX_NAMED);
  return (
    <footer class="written">
      <span>Wrote</span>
      {paths.slice(0, MAX_NAMED).map((each) => (
        <div key={each} class="field">
          <button
            type="button"
            class="button small"
            aria-label={`View ${each}`}
            onClick={() => setPath(each)}
          >
            <code>{each}</code>
          </button>
          <span>{inBytes(files[each]?.length ?? 0)}</span>
        </div>
      ))}
      {unnamed && button(`and ${others.length + 1} more`, () => setPath(unnamed))}
      {bytes && (
        <Dialog wide title={`The run wrote ${plural(paths.length, 'file')}`} onClose={() => setPath('')}>
          <div class="row">
            <Select
              label="File"
              value={path}
              options={Object.fromEntries(paths.map((each) => [each, each]))}
              onChange={setPath}
            />
            <div class="row push">
              {button('Save', () => saveFile(path, bytes))}
              {paths.length > 1 &&
                button('Save all as a zip', () => saveFilesAsZip('written', files).catch(setError))}
              {onKeep &&
                button('Add to the project', () => {
                  setPath('');
                  onKeep(path, bytes);
                })}
            </div>
          </div>
          <Failure error={error} />
          <Preview key={path} path={path} bytes={bytes} />
          <footer>The next run starts without these files, unless you add them to the project.</footer>
        </Dialog>
      )}
    </footer>
  );
}
