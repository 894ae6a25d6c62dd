/**
 * A room: several machines as one job. Its owner opens it with the editor's program. The guests follow a link, read
 * the program and agree to run it. From then on the owner only says when.
 */
import type { Route } from '../shell/route.ts';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { Guest } from './guest.tsx';
import { isInvitation, readInvitation } from './invitation.ts';
import { Owner } from './owner.tsx';
import './room.css';

function Invited({ query }: { query: URLSearchParams }) {
  const { value, error } = useAsync(() => readInvitation(query), []);
  if (value) return <Guest {...value} />;
  return (
    <div class="page narrow">
      <Failure error={error} />
      {error !== undefined && <a href="#/room">Open a room of your own</a>}
    </div>
  );
}

export function View({ query }: Route) {
  if (!isInvitation(query)) return <Owner />;
  return <Invited key={['at', 'ice', 'program'].map((name) => query.get(name)).join()} query={query} />;
}
