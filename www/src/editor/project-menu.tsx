/** What can be done to the project as a whole: open, save, start again, and go back to an earlier version. */
import { useState } from 'preact/hooks';
import { once } from '../ui/controls.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { plural } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Menu } from '../ui/menu.tsx';
import { Notice } from '../ui/notice.tsx';
import { useFilePicker } from '../ui/use-file-picker.tsx';
import { type Draft, languages, textOf } from './draft.ts';
import { type Earlier, useEarlier, useUndoable } from './earlier.ts';
import { fingerprint, withFilesOf } from './files.ts';
import { incoming, projectOf, projectOfZip } from './open.ts';
import { adopt } from './own.ts';
import type { Project } from './project.ts';
import { canSaveFolders, saveAsFolder, saveAsZip } from './save.ts';

/** Does something that takes time or may fail, and shows its error or the news that it gives. */
export type Attempt = (work: () => Promise<string | undefined> | Promise<void>) => void;

const restore = (project: Project, { draft }: Earlier) =>
  project.replace('Went back to an earlier version.', draft);

/** The offer may be old, so what has been typed since stays, or else can be had back in the same way. */
function undo(project: Project, version: Earlier): void {
  const { draft, paths } = version;
  if (paths) {
    const event = `Undid the change to ${paths.join(', ')}.`;
    project.replace(event, (latest) => withFilesOf(latest, draft, paths), paths);
  } else restore(project, version);
}

export const isEdited = ({ draft, original }: Project) => fingerprint(draft) !== fingerprint(original);

export const resetLabel = ({ kind }: Project) =>
  kind === 'own' ? 'Back to the starter' : 'Back to the original';

export const reset = (project: Project) =>
  project.replace(`Went back to the ${project.kind === 'own' ? 'starter' : 'original'}.`, project.original);

export function UndoNotice({ project }: { project: Project }) {
  const [version, dismiss] = useUndoable(project);
  if (!version) return null;
  return (
    <Notice>
      <div class="row">
        <output>{version.event}</output>
        <div class="field push">
          <button type="button" class="button small" onClick={once(() => undo(project, version))}>
            Undo
          </button>
          <button type="button" class="button small" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      </div>
    </Notice>
  );
}

function Versions({ project, onClose }: { project: Project; onClose(): void }) {
  const [versions] = useEarlier(project);
  return (
    <Dialog title="Earlier versions" onClose={onClose}>
      <ul class="versions scroll">
        {versions.map((version) => {
          const { draft, event, time } = version;
          return (
            <li key={time}>
              <div>
                <p>
                  {new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })},{' '}
                  {plural(Object.keys(draft.files).length, 'file')}
                </p>
                <pre class="muted">{textOf(draft, draft.main).trimStart().split('\n', 1)}</pre>
                <p class="muted">Then: {event}</p>
              </div>
              <button
                type="button"
                class="button small"
                onClick={() => {
                  restore(project, version);
                  onClose();
                }}
              >
                Restore
              </button>
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}

export function ProjectMenu({ project, attempt }: { project: Project; attempt: Attempt }) {
  const [versions] = useEarlier(project);
  const [listing, setListing] = useState(false);
  const open = (name: string, read: () => Promise<Draft>) =>
    attempt(async () => {
      const draft = await read();
      adopt(draft, `Opened ${name} in place of your ${languages[draft.language]} draft.`);
    });
  const [zipInput, pickZip] = useFilePicker('Zip to open', { accept: '.zip' }, ([zip]) =>
    open(zip.name, () => projectOfZip(zip)),
  );
  const [folderInput, pickFolder] = useFilePicker('Folder to open', { webkitdirectory: true }, (files) =>
    open(files[0].webkitRelativePath.split('/', 1).join(), () => projectOf(files.map(incoming))),
  );
  async function saveFolder() {
    const path = await saveAsFolder(project.draft);
    return path && `Saved in ${path}.`;
  }
  return (
    <>
      <Menu
        label="Project"
        actions={{
          'Open a folder…': pickFolder,
          'Open a zip…': pickZip,
          'Save as a folder…': canSaveFolders && (() => attempt(saveFolder)),
          'Save as a zip': () => attempt(() => saveAsZip(project.draft)),
          [resetLabel(project)]: isEdited(project) && (() => reset(project)),
          'Earlier versions…': versions.length > 0 && (() => setListing(true)),
        }}
      >
        <Icon name="folder" />
        <span class="roomy">Project</span>
      </Menu>
      {zipInput}
      {folderInput}
      {listing && <Versions project={project} onClose={() => setListing(false)} />}
    </>
  );
}
