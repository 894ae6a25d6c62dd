/** For a program that was pasted into the tab of another language. */
import { useRef } from 'preact/hooks';
import { Notice } from '../ui/notice.tsx';
import { languages, textOf, withFiles } from './draft.ts';
import { renamed } from './files.ts';
import { otherLanguage } from './guess.ts';
import { adopt } from './own.ts';
import type { Project } from './project.ts';
import type { Attempt } from './project-menu.tsx';

/** Gives a notice that says so and offers to move the program, if it is misplaced. */
export function useMisplaced(project: Project, attempt: Attempt) {
  const { draft, key } = project;
  const { main } = draft;
  const other = otherLanguage(draft);
  // What the paste went over. Deleting all before pasting leaves nothing worth keeping.
  const before = useRef<{ id: string; text: string }>(null);
  const [id, text] = [`${key}/${main}`, textOf(draft, main)];
  if (!other && text.trim()) before.current = { id, text };
  if (!other) return undefined;

  const [here, there] = [languages[draft.language], languages[other]];
  const move = async () => {
    const moved = renamed({ ...draft, language: other }, main, main.replace(/[^.]*$/, other));
    const last = before.current;
    if (last?.id === id) project.set((latest) => withFiles(latest, { [main]: last.text }));
    adopt(moved, `Moved the program here, in place of your ${there} draft.`);
  };
  return (
    <Notice tone="warn">
      <div class="row">
        <p>
          This looks like {there}, but it would run here as {here}.
        </p>
        <button type="button" class="button small push" onClick={() => attempt(move)}>
          Move it to {there}
        </button>
      </div>
    </Notice>
  );
}
