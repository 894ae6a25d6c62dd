import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';

interface Attributes {
  accept?: string;
  multiple?: boolean;
  webkitdirectory?: boolean;
}

/** Gives a hidden input to render, and a function that opens the browser's chooser of files. */
export function useFilePicker(
  label: string,
  attributes: Attributes,
  onFiles: (files: [File, ...File[]]) => void,
): [input: ComponentChildren, pick: () => void] {
  const input = useRef<HTMLInputElement>(null);
  function chosen({ currentTarget }: { currentTarget: HTMLInputElement }) {
    const [first, ...others] = currentTarget.files ?? [];
    // So that the same file can be chosen again once it is mended.
    currentTarget.value = '';
    if (first) onFiles([first, ...others]);
  }
  return [
    <input key={label} ref={input} type="file" hidden aria-label={label} {...attributes} onChange={chosen} />,
    () => input.current?.click(),
  ];
}
