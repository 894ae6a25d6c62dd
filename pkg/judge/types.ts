/** The public types of `tutti-mpi/judge`. */
import type { CompilerOptions, Progress } from '../cc/index.ts';
import type { AssetUrls } from '../host/options.ts';

/** Text by path, with `/` between folders, such as a submission. */
export type TextFiles = Record<string, string>;

/** The files of a problem's folder by path, each as text or as bytes. */
export type ProblemFiles = Record<string, string | Uint8Array>;

/** `c` covers C++ too. */
export type Language = 'c' | 'js';

export type Verdict =
  /** Accepted. */
  | 'AC'
  /** Wrong answer. */
  | 'WA'
  /** The submission did not compile. */
  | 'CE'
  /** It crashed, threw, aborted or exited with an error. */
  | 'RTE'
  /** It passed the limit on time, memory or output. */
  | 'TLE'
  | 'MLE'
  | 'OLE'
  | 'DEADLOCK'
  /** It used MPI wrongly. */
  | 'MPI_ERROR'
  /** It broke `forbid` or `require`, passed a budget or fell short of a speed-up. */
  | 'RULE';

/** What the submission cost in one run, without the harness. They are the same on every machine. */
export interface Figures {
  /** Between different ranks, with those inside collectives. */
  messages: number;
  bytes: number;
  /** In one round, each rank can send one message and receive one. */
  rounds: number;
  /** Wasm instructions, summed over the ranks and their threads. */
  instructions: number;
  /** The critical path, in nanoseconds of the model. An instruction takes one. */
  time: number;
  /** The time on one rank of one thread over this run's, if the case also ran so. */
  speedup?: number;
}

/** What one run is given. */
export interface Machine {
  ranks: number;
  /** The cores of each rank, and the threads in an OpenMP team. Only a problem that allows threads has it. */
  threads?: number;
}

/** One test case on one number of ranks. A secret case has nothing after `message`, unless `reveal` is set. */
export interface CaseResult extends Machine {
  /** Such as `sample/1`. Secret cases go by their numbers, unless `reveal` is set. */
  name: string;
  secret: boolean;
  /** In a scoring problem, the name of the group whose score it counts towards. */
  group?: string;
  verdict: Verdict;
  /** Why it was not accepted, or what the problem's validator says. It may have several lines. */
  message?: string;
  /** Of a run that came to its end. */
  figures?: Figures;
  /** The start of what it printed. */
  stdout?: string;
  stderr?: string;
  /** The same for each rank that printed. */
  byRank?: RankOutput[];
  /** What the strict checks warn of. `stderr` starts with it too. */
  warnings?: string;
}

/** The start of what one rank printed. */
export interface RankOutput {
  rank: number;
  stdout: string;
  stderr: string;
}

/** The marks for one group of test cases. */
export interface GroupResult {
  /** Its folder in `data/`, such as `secret/large`. */
  name: string;
  /** That of its first case which was not accepted, or `AC`. A group that did not count has none. */
  verdict?: Verdict;
  score: number;
  /** The full marks, unless there is no bound. */
  maxScore?: number;
}

export interface Judgement {
  /** That of the first case which was not accepted, or `CE`, or that of the problem's grader, or `AC`. */
  verdict: Verdict;
  /** The compiler's errors, or that case's message. */
  message?: string;
  /** Samples first. Unless `keepGoing` is set, those that could change neither verdict nor score are left out. */
  cases: CaseResult[];
  /** How many cases there are when all run. */
  total: number;
  /** Of a scoring problem. A submission may have a score whatever its verdict. */
  score?: number;
  /** The full marks, unless there is no bound. */
  maxScore?: number;
  groups?: GroupResult[];
  /** What the compiler said of a submission that it could build. */
  warnings?: string;
  /** What the judge decided about the submission's files, such as that it left one out. */
  notes?: string[];
  /** With the option `answers`: each whole output, by the path of its `.ans` file. */
  answers?: Record<string, Uint8Array>;
}

export interface JudgeOptions {
  /** Stops the judging, which rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** The compiler's progress. Its first use downloads 100 MB. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Hears of each case as it ends. */
  onCase?: ((result: CaseResult, total: number) => void) | undefined;
  /** Runs the remaining cases after one has failed. It changes no score. */
  keepGoing?: boolean | undefined;
  /** Reports secret cases as fully as samples. It is for the problem's author. */
  reveal?: boolean | undefined;
  /** Runs the samples alone, and gives no score. */
  samplesOnly?: boolean | undefined;
  /**
   * Takes the submission for a reference solution, and gives its outputs as `answers`. The problem needs no `.ans`
   * files. Each case runs on its fewest ranks, with no rules or budgets, and is accepted if it ends well.
   */
  answers?: boolean | undefined;
}

/** Where a page keeps the compiler and the package's files, as for `compile` and `run`. */
export interface JudgeSetup extends Pick<CompilerOptions, 'clangUrl' | 'workerUrl'> {
  urls?: AssetUrls | undefined;
}

/** Keeps its compiler and its workers warm. Submissions take turns. */
export interface Judge {
  judge(problem: ProblemFiles, files: TextFiles, options?: JudgeOptions): Promise<Judgement>;
  close(): Promise<void>;
}

/** What a student may see of a problem. */
export interface ProblemSummary {
  title: string;
  /** In English if the package has that, and in Markdown rather than LaTeX. */
  statement: string;
  statementFormat: 'markdown' | 'latex';
  languages: Language[];
  /** The same as the problem package format names them, which tells C from C++. */
  languageCodes: ('c' | 'cpp' | 'javascript')[];
  /** The files in `attachments/`, such as `starter.c` and `starter.js`, and the harness's headers. */
  attachments: TextFiles;
  samples: Sample[];
  /** The file whose contents are judged, in place of standard output. */
  outputFile?: string;
  /** Set if a harness prints the answer. What the submission prints then goes to standard error. */
  harnessed?: true;
  /** Of a scoring problem. */
  maxScore?: number;
  groups?: Pick<GroupResult, 'name' | 'maxScore'>[];
}

/** A test case that students may see. */
export interface Sample {
  name: string;
  input: string;
  /** Empty if the output is binary. */
  answer: string;
  ranks: number[];
  /** The program's arguments, if it has any. */
  args?: string[];
  /** The files in the program's folder, if it has any. */
  files?: Record<string, Uint8Array>;
}

/** What a student's browser may have of a problem. */
export interface PublicPart {
  summary: ProblemSummary;
  /**
   * A problem for `judge` that has the samples alone. There is none if the problem has no samples, or an output
   * validator that is not public.
   */
  files?: ProblemFiles;
}

/** One of the solutions in a problem's `submissions/`. */
export interface ExampleSubmission {
  /** From `submissions/`, such as `accepted/ring.c`. */
  path: string;
  files: TextFiles;
  /** Why it cannot be verified, such as its language. */
  skipped?: string;
  /** How a judgement, made with `keepGoing` and `reveal`, differs from what the problem expects, if it does. */
  unmet(judgement: Judgement): string | undefined;
}
