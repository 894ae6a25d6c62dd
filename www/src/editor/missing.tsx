/** Names the files that a run could not open. A program without its input often crashes far from that cause. */
import { baseName } from './files.ts';
import type { JobState } from './use-job.ts';

const MAX_NAMED = 3;

export function Missing({ missing = [], written = {}, draft }: JobState) {
  const paths = Object.keys(draft?.files ?? {});
  const advice = (path: string) => {
    const namesake = paths.find((each) => baseName(each).toLowerCase() === baseName(path).toLowerCase());
    if (namesake) return `The project has ${namesake}.`;
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const hasFolder = [...paths, ...Object.keys(written)].some((each) => each.startsWith(folder));
    return hasFolder
      ? 'Add it with the + beside the files.'
      : `Add it, or its folder ${folder}, with the + beside the files.`;
  };
  // Libraries look for the system's files, and do without.
  const own = missing.filter((path) => !/^(proc|sys|dev|etc|usr)\//.test(path) && !paths.includes(path));
  return (
    <>
      {own.slice(0, MAX_NAMED).map((path) => (
        <p key={path} class="missing">
          The program could not open <code>{path}</code>. {advice(path)}
        </p>
      ))}
    </>
  );
}
