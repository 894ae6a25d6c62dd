/** Adds files to the project, and renames, saves or deletes the open one. */
import { useState } from 'preact/hooks';
import { Dialog } from '../ui/dialog.tsx';
import { Icon } from '../ui/icon.tsx';
import { Menu } from '../ui/menu.tsx';
import { Failure } from '../ui/notice.tsx';
import { useFilePicker } from '../ui/use-file-picker.tsx';
import { bytesOf, type Incoming } from './attachments.ts';
import { withFiles } from './draft.ts';
import { isFolder, isSourceOf, renamed, withNewFile, without } from './files.ts';
import { filesToAdd, incoming } from './open.ts';
import type { Project } from './project.ts';
import type { Attempt } from './project-menu.tsx';
import { saveFile } from './save.ts';

interface Question {
  title: string;
  /** To start from. */
  name: string;
  /** It throws to refuse the name. */
  apply(name: string): void;
}

function NameDialog({ title, name, apply, onClose }: Question & { onClose(): void }) {
  const [refusal, setRefusal] = useState<unknown>();
  function submit(event: SubmitEvent) {
    event.preventDefault();
    try {
      apply(String(new FormData(event.target as HTMLFormElement).get('name')).trim());
      onClose();
    } catch (error) {
      setRefusal(error);
    }
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="padded stack" onSubmit={submit}>
        <label class="labelled">
          <span>A name such as grid.h or data/input.txt. One that ends in / is a folder.</span>
          <input
            type="text"
            name="name"
            aria-label="Name"
            defaultValue={name}
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            required
          />
        </label>
        <Failure error={refusal} />
        <button type="submit" class="button primary">
          OK
        </button>
      </form>
    </Dialog>
  );
}

/** Where they take the place of others, that can be undone. */
export async function addFiles(project: Project, entries: Incoming[]): Promise<void> {
  const files = await filesToAdd(project.draft, entries);
  const paths = Object.keys(files);
  const replaced = paths.filter((path) => Object.hasOwn(project.draft.files, path));
  if (replaced.length === 0) project.set((latest) => withFiles(latest, files));
  else project.replace(`Replaced ${replaced.join(', ')}.`, (latest) => withFiles(latest, files), replaced);
  project.open(paths[0] ?? project.path);
}

export function FileMenus({ project, attempt }: { project: Project; attempt: Attempt }) {
  const { draft, path, open, set } = project;
  const [question, setQuestion] = useState<Question>();
  const [input, pick] = useFilePicker('Files to add', { multiple: true }, (files) =>
    attempt(() => addFiles(project, files.map(incoming))),
  );
  function create(name: string) {
    set((latest) => withNewFile(latest, name));
    open(name);
  }
  function rename(name: string) {
    set((latest) => renamed(latest, path, name));
    open(name);
  }
  const isMain = path === draft.main;
  return (
    <>
      <Menu
        label="Add a file"
        class="quiet small square"
        actions={{
          'New file…': () => setQuestion({ title: 'New file', name: '', apply: create }),
          'From this device…': pick,
        }}
      >
        <Icon name="plus" />
      </Menu>
      <Menu
        label="This file"
        class="quiet small square"
        actions={{
          'Start the program here':
            !isMain &&
            isSourceOf(draft.language, path) &&
            (() => set((latest) => ({ ...latest, main: path }))),
          'Rename…': () => setQuestion({ title: `Rename ${path}`, name: path, apply: rename }),
          Save:
            !isFolder(path) &&
            (() => attempt(async () => saveFile(path, await bytesOf(path, draft.files[path] ?? '')))),
          Delete:
            !isMain && (() => project.replace(`Deleted ${path}.`, (latest) => without(latest, path), [path])),
        }}
      >
        <Icon name="more" />
      </Menu>
      {input}
      {question && <NameDialog {...question} onClose={() => setQuestion(undefined)} />}
    </>
  );
}
