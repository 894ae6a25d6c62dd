/** Programs that are not the reader's own: the list of examples, and what stands above an example or a link's program. */
import { rewriteRoute } from '../shell/route.ts';
import { Notice } from '../ui/notice.tsx';
import { languages } from './draft.ts';
import { exampleGroups, isMistake, twinOf } from './examples.ts';
import { adopt } from './own.ts';
import type { Project } from './project.ts';
import { isEdited, reset, resetLabel } from './project-menu.tsx';

/** It keeps the focus and its place, so the arrow keys step through the examples. Back leaves them all at once. */
export function Examples({ project: { kind, title } }: { project: Project }) {
  function choose(item: string) {
    if (kind === 'example') rewriteRoute({ item, query: new URLSearchParams() });
    else location.hash = `#/editor/${item}`;
  }
  return (
    <select
      class="push examples"
      aria-label="Examples"
      value={kind === 'example' ? title : ''}
      onChange={({ currentTarget }) => choose(currentTarget.value)}
    >
      <option value="">Examples</option>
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

function Introduction({ kind, title }: Project) {
  if (kind === 'link') return <>Someone shared this program. Read it before you press Run.</>;
  const twin = twinOf(title);
  if (!twin) return <>This is an example.</>;
  return (
    <>
      {isMistake(title) ? 'This program has a mistake. Run it, and then see ' : 'This program corrects '}
      <a href={`#/editor/${twin}`}>{isMistake(title) ? 'its correction' : 'a mistake'}</a>.
    </>
  );
}

export function BorrowedNotice({ project }: { project: Project }) {
  const { draft, kind, title } = project;
  const language = languages[draft.language];
  const keep = () =>
    adopt(draft, `Took ${kind === 'link' ? 'a shared program' : title} in place of your ${language} draft.`);
  return (
    <Notice>
      <div class="row">
        <p>
          <Introduction {...project} /> Changes to it last as long as this tab.
        </p>
        <div class="row buttons push">
          {isEdited(project) && (
            <button type="button" class="button small" onClick={() => reset(project)}>
              {resetLabel(project)}
            </button>
          )}
          <button type="button" class="button small" onClick={keep}>
            Replace my {language} draft
          </button>
          <a class="button small" href="#/editor">
            Close
          </a>
        </div>
      </div>
    </Notice>
  );
}
