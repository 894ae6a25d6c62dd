/** Finds whose each file is, from the names that Canvas and Moodle give them in an export. */
import { isBuildFile, isSubmitted, properName, stemOf } from '../../judge/build/names.ts';
import { isHeader } from '../../judge/problem/index.ts';
import type { Entry } from './entry.ts';

/** A file or a folder that is handed in. By itself it is one submission. */
export interface Item {
  /** Its own name, which ends `path`. */
  name: string;
  path: string;
  isFolder: boolean;
  /** The file itself under `name`, or the files beneath the folder. */
  entries(): Promise<Entry[]>;
}

export interface Submission extends Omit<Item, 'isFolder'> {
  /** The name and number that an export gives, if it does. It is then `name` too. */
  student?: string;
  notes?: string[];
}

/** `NAME_NUMBER_assignsubmission_file`, which is a folder or has `_FILE` after it. */
const MOODLE = /^(.+?)_+assignsubmission_[a-z]+_?(.*)$/s;
/** `NAME_LATE_USER_ATTACHMENT_FILE`, where LATE and the attachment's number may be absent. */
const CANVAS = /^(.+?)(_LATE)?_(\d+)_(?:\d+_)?(.+)$/is;
const CANVAS_ANONYMOUS = /^(LATE_)?anon_([a-z\d]{5})_(?:\d+_)?(.+)$/is;
/** Canvas adds it to a name that the student has uploaded before: `life-1.c`. */
const UPLOAD_COUNT = /-\d+(?=(\.[^.]*)?$)/;
/** Numbers that people put into a file's name themselves. */
const SERIAL_OR_YEAR = /^(\d\d?|20\d\d)$/;
const MAX_SEARCHED_BYTES = 2 ** 20;

interface Owner {
  student: string;
  /** The name that the student gave the file. */
  file: string;
  canvas?: { name: string; user: string; isLate: boolean; hasAttachmentNumber: boolean };
}

type Part = { item: Item; owner: Owner };

function ownerOf({ name, isFolder }: Item): Owner | undefined {
  const moodle = MOODLE.exec(name);
  if (moodle) return { student: moodle[1] as string, file: moodle[2] || name };
  const anonymous = CANVAS_ANONYMOUS.exec(name);
  const [, who, late, user = '', file = ''] = anonymous
    ? ['', `anon_${anonymous[2]}`, ...anonymous.slice(1)]
    : (CANVAS.exec(name) ?? []);
  if (isFolder || !who) return undefined;
  return {
    student: anonymous ? who : `${who}_${user}`,
    file,
    canvas: { name: who, user, isLate: Boolean(late), hasAttachmentNumber: /_\d+_\d+_/.test(name) },
  };
}

const standsAlone = ({ file }: Owner) => !isHeader(file) && !isBuildFile(properName(file));

/** `hw_1_a.c` and `hw_1_b.c` have that form too, and are two students' work. In Canvas a number has one name. */
function isCanvas(owners: Owner[]): boolean {
  const count = (of: (owner: Owner) => unknown) => new Set(owners.map(of)).size;
  if (count(({ canvas }) => canvas?.user) !== count(({ student }) => student)) return false;
  // Two rows for one student show, and one row for two students hides somebody's work.
  const uploads = new Map<string, number>();
  for (const { student } of owners) uploads.set(student, (uploads.get(student) ?? 0) + 1);
  const withParts = new Set(owners.filter((owner) => !standsAlone(owner)).map(({ student }) => student));
  const mayBeSeveral = ({ student, canvas }: Owner) =>
    SERIAL_OR_YEAR.test(canvas?.user ?? '') && uploads.get(student) !== 1 && !withParts.has(student);
  if (owners.some((owner) => !owner.canvas?.hasAttachmentNumber && mayBeSeveral(owner))) return false;
  return count(({ canvas }) => canvas?.name) > 1 || !owners.every(standsAlone);
}

function ownersOf(items: Item[]): (Owner | undefined)[] {
  const owners = items.map(ownerOf);
  const fromCanvas = owners.flatMap((owner) => (owner?.canvas ? owner : []));
  return isCanvas(fromCanvas) ? owners : owners.map((owner) => (owner?.canvas ? undefined : owner));
}

export const isExport = (items: Item[]): boolean => ownersOf(items).some(Boolean);

/** Takes the count off a name, unless another file has the plain name, or refers to the one with the count. */
async function withoutUploadCounts(entries: Entry[]): Promise<Entry[]> {
  const plain = (path: string) => path.replace(UPLOAD_COUNT, '');
  if (entries.every(({ path }) => plain(path) === path)) return entries;
  const searched = entries.filter(
    ({ path, size, isLink }) => !isLink && size <= MAX_SEARCHED_BYTES && isSubmitted(plain(path)),
  );
  const texts = await Promise.all(searched.map(async ({ read }) => new TextDecoder().decode(await read())));
  return entries.map((entry) => {
    const isUnique = entries.filter(({ path }) => plain(path) === plain(entry.path)).length === 1;
    const isNamed = texts.some((text, at) => searched[at] !== entry && text.includes(stemOf(entry.path)));
    return isUnique && !isNamed ? { ...entry, path: plain(entry.path) } : entry;
  });
}

async function entriesOf(parts: Part[]): Promise<Entry[]> {
  let entries: Entry[] = [];
  for (const { item, owner } of parts) {
    const own = await item.entries();
    // Two uploads of one name both stay, each in a folder.
    const clashes = parts.some((other) => other.item !== item && other.owner.file === owner.file);
    const path = clashes ? `${item.name}/${owner.file}` : owner.file;
    entries = entries.concat(item.isFolder ? own : own.map((entry) => ({ ...entry, path })));
  }
  return parts[0]?.owner.canvas ? withoutUploadCounts(entries) : entries;
}

/** A submission for each student of an export, and one for each other item, in the items' order. */
export function byStudent(items: Item[]): Submission[] {
  const submissions: Submission[] = [];
  const known = new Map<string, { submission: Submission; parts: Part[] }>();
  for (const [at, owner] of ownersOf(items).entries()) {
    const item = items[at] as Item;
    if (!owner) {
      submissions.push(item);
      continue;
    }
    const { student, canvas } = owner;
    const path = item.path.slice(0, -item.name.length) + student;
    const { submission, parts } = known.get(path) ?? {
      submission: { name: student, student, path: item.path, entries: () => entriesOf(parts) } as Submission,
      parts: [] as Part[],
    };
    known.set(path, { submission, parts });
    if (parts.push({ item, owner }) === 1) submissions.push(submission);
    else submission.path = path;
    if (canvas?.isLate) submission.notes = ['Canvas marks it late'];
  }
  return submissions;
}
