/** Says how to mend a gather that is refused. */
import { useMemo } from 'preact/hooks';
import { Notice } from '../ui/notice.tsx';
import type { Gather, Item } from './gather.ts';
import { findPlacement, overlapsItself } from './placement.ts';
import type { Setup } from './presets.ts';

interface Props {
  item: Item;
  gather: Gather;
  onApply(changes: Partial<Setup>): void;
}

export function Advice({ item: { declared, type }, gather, onApply }: Props) {
  const { refusal, counts, owners } = gather;
  const sent = declared.size * counts.reduce((a, b) => a + b);
  const placement = useMemo(() => refusal && findPlacement(declared, gather), [gather]);
  if (!refusal) return null;
  if (overlapsItself(declared)) {
    return (
      <Notice title="No displacements can mend this">
        The type’s own blocks overlap. Such a type can be sent from, but not received into.
      </Notice>
    );
  }
  if (sent > owners.length) {
    return (
      <Notice title="No displacements can mend this">
        The ranks send {sent} bytes in all, and the array has {owners.length}. Make the array larger, or send
        less.
      </Notice>
    );
  }
  if (!placement) return null;

  const { origins, extent } = placement;
  const displs = placement.displs.join(', ');
  const resize = extent !== declared.extent;
  return (
    <Notice title="How to mend it">
      <p>
        The parts fit if they start at bytes {origins.join(', ')}. A displacement counts extents, not elements
        or bytes, and the extent is now {type.extent}.{' '}
        {extent === type.extent
          ? 'Divide each start by that, which gives'
          : resize
            ? `Each start is a multiple of ${extent}, so resize the type to an extent of ${extent}, and give`
            : `Leave the type its own extent of ${extent}, and give`}{' '}
        the displacements <b class="displacements">{displs}</b>.
      </p>
      {resize && <pre>MPI_Type_create_resized(type, 0, {extent}, &resized);</pre>}
      <button type="button" class="button small" onClick={() => onApply({ resize, extent, displs })}>
        Use these
      </button>
    </Notice>
  );
}
