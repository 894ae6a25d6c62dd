/** Form controls. Each is a native element underneath, which brings its keyboard handling. */
import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useState } from 'preact/hooks';
import { lastPlace } from '../shell/places.ts';
import { rewriteRoute, useRoute } from '../shell/route.ts';
import { clamp } from './format.ts';
import { Icon, type IconName } from './icon.tsx';
import { useCurrentInSight } from './use-current-in-sight.ts';

interface Control<T> {
  label: string;
  value: T;
  onChange(value: NoInfer<T>): void;
}

type Choice<T extends string> = Control<T> & { options: Record<string, string> };

/** For a button whose next click undoes the last: a double click counts once. */
export const once =
  (action: () => void) =>
  ({ detail: clicks }: MouseEvent) =>
    clicks > 1 || action();

interface TextFieldProps extends Control<string> {
  class?: string;
  /** What stands before the field, if not just its label, and what stands after it. */
  caption?: ComponentChildren;
  help?: string;
  placeholder?: string;
  style?: { width: string };
}

/** For a line that is no prose, such as arguments or an address. */
export function TextField({
  label,
  class: name = 'labelled',
  caption,
  help,
  onChange,
  ...attributes
}: TextFieldProps) {
  return (
    <label class={name}>
      {caption ?? <span>{label}</span>}
      <input
        type="text"
        aria-label={label}
        spellcheck={false}
        autocapitalize="off"
        onInput={(event) => onChange(event.currentTarget.value)}
        {...attributes}
      />
      {help && <span>{help}</span>}
    </label>
  );
}

export function Segments<T extends string>({ label, value, options, onChange }: Choice<T>) {
  const name = useId();
  return (
    <fieldset class="segments" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            value={option}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}

/** Links to a view's items, which look like {@link Segments}. Each returns to where the reader left its item. */
export function Tabs({
  label,
  view,
  value,
  options,
}: {
  label: string;
  view: string;
  value: string;
  options: Record<string, string>;
}) {
  const route = useRoute();
  const links = useCurrentInSight(value);
  // An unknown item falls back on `value`, and its settings must be remembered under that name.
  useLayoutEffect(() => {
    if (route.view === view && !Object.hasOwn(options, route.item)) rewriteRoute({ item: value });
  }, [route]);
  return (
    <div>
      <nav ref={links} class="segments" aria-label={label}>
        {Object.entries(options).map(([item, title]) => (
          <a key={item} href={lastPlace(view, item)} aria-current={item === value ? 'page' : undefined}>
            {title}
          </a>
        ))}
      </nav>
    </div>
  );
}

export function Toggle({ label, value, hint, onChange }: Control<boolean> & { hint?: string }) {
  return (
    <label class="field" title={hint}>
      <input
        type="checkbox"
        aria-label={label}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{label}</span>
    </label>
  );
}

export function Select<T extends string>({ label, value, options, onChange }: Choice<T>) {
  return (
    <label class="field">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {(Object.keys(options) as T[]).map((option) => (
          <option key={option} value={option}>
            {options[option]}
          </option>
        ))}
      </select>
    </label>
  );
}

export function IconButton(props: {
  icon: IconName;
  label: string;
  class?: string;
  off?: boolean;
  onClick(event: MouseEvent): void;
}) {
  const { icon, label, off = false, onClick } = props;
  // Not `disabled`, which would drop the keyboard's focus at the end of a range.
  return (
    <button
      type="button"
      class={`button square ${props.class ?? ''}`}
      aria-label={label}
      title={label}
      aria-disabled={off}
      onClick={(event) => off || onClick(event)}
    >
      <Icon name={icon} />
    </button>
  );
}

/** A whole number. What is typed counts at once, and outside the range it counts as the nearest end. */
export function Counter({
  label,
  value,
  min,
  max,
  onChange,
}: Control<number> & { min: number; max: number }) {
  const id = useId();
  /** Text that may be unfinished, such as the 1 of 16 where the least is 2, and the number that it counts as. */
  const [typed, setTyped] = useState<{ text: string; counts: number }>();
  function onInput({ value: text, valueAsNumber }: HTMLInputElement) {
    const counts = Number.isNaN(valueAsNumber) ? value : clamp(Math.round(valueAsNumber), min, max);
    setTyped({ text: valueAsNumber > max ? String(max) : text, counts });
    if (counts !== value) onChange(counts);
  }
  return (
    <div class="field">
      <label class="muted" for={id}>
        {label}
      </label>
      <div class="counter">
        <IconButton
          icon="minus"
          class="quiet"
          label={`${label}: one less`}
          off={value <= min}
          onClick={() => onChange(value - 1)}
        />
        <input
          id={id}
          type="number"
          aria-label={label}
          min={min}
          max={max}
          value={typed?.counts === value ? typed.text : value}
          onInput={(event) => onInput(event.currentTarget)}
          onKeyDown={({ key }) => key === 'Enter' && setTyped(undefined)}
          onBlur={() => setTyped(undefined)}
        />
        <IconButton
          icon="plus"
          class="quiet"
          label={`${label}: one more`}
          off={value >= max}
          onClick={() => onChange(value + 1)}
        />
      </div>
    </div>
  );
}

/**
 * Starts something, and stops it while it goes on. It is one button, so the keyboard's focus stays. A double click
 * or a held key counts once.
 */
export function RunButton({
  label,
  running,
  onRun,
  onStop,
}: {
  label: string;
  running: boolean;
  onRun(): void;
  onStop(): void;
}) {
  return (
    <button
      type="button"
      class="button primary"
      onClick={once(() => (running ? onStop() : onRun()))}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      <Icon name={running ? 'stop' : 'play'} />
      {running ? 'Stop' : label}
    </button>
  );
}

/** Moves through the steps 0 to `last`, by hand or by itself. */
export function Stepper({
  label,
  value,
  last,
  onChange,
  children,
}: Control<number> & { last: number; children: ComponentChildren }) {
  const [playing, setPlaying] = useState(false);
  useEffect(() => {
    if (value >= last) setPlaying(false);
    if (!playing || value >= last) return;
    const timer = setTimeout(() => onChange(value + 1), 1400);
    return () => clearTimeout(timer);
  }, [playing, value, last]);
  function toggle() {
    if (!playing) onChange(value >= last ? 0 : value + 1);
    setPlaying(!playing);
  }
  return (
    <div class="row stepper">
      <div class="field">
        <IconButton
          icon={playing ? 'pause' : 'play'}
          label={playing ? 'Pause' : 'Play'}
          onClick={once(toggle)}
        />
        <IconButton icon="previous" label="Back" off={value <= 0} onClick={() => onChange(value - 1)} />
        <IconButton icon="next" label="Forward" off={value >= last} onClick={() => onChange(value + 1)} />
      </div>
      <input
        type="range"
        aria-label={label}
        min={0}
        max={last}
        value={value}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <output>{children}</output>
    </div>
  );
}

export function Figures({ figures }: { figures: Record<string, string | number> }) {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Shows or hides a link to pass on. */
export function ShareButton({ open, onChange }: { open: boolean; onChange(open: boolean): void }) {
  return (
    <button
      type="button"
      class="button"
      aria-label="Share"
      aria-expanded={open}
      onClick={() => onChange(!open)}
    >
      <Icon name="share" />
      <span class="roomy">Share</span>
    </button>
  );
}

/** A link to pass on. It is shown as well as copied, since a browser may refuse the clipboard. */
export function CopyField({ label, text }: { label: string; text: string }) {
  const [outcome, setOutcome] = useState('');
  useEffect(() => setOutcome(''), [text]);
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setOutcome('Copied'),
      () => setOutcome('Select it to copy'),
    );
  return (
    <div class="field" style={{ width: '100%' }}>
      <input
        type="text"
        readOnly
        aria-label={label}
        value={text}
        onFocus={(event) => event.currentTarget.select()}
      />
      <button type="button" class="button" aria-live="polite" onClick={copy}>
        {outcome || 'Copy'}
      </button>
    </div>
  );
}
