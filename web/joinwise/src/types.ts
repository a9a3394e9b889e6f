// The options, and the JSON report as docs/json.md describes it. Later releases may add fields.

export interface Options {
  /** The report's `file`. Its ending tells the format where the content does not. */
  name?: string;
  /** The format, whatever the content and the name, as `--from` takes it. */
  from?: string;
  /** The seconds for each model, after which its verdict is unknown. 60 by default. */
  timeout?: number;
  /** The bytes that a call may take, after which its verdict is unknown. 1 GiB by default. */
  memory?: number;
  notion?: string;
  strict?: boolean;
  perProcess?: boolean;
  executable?: boolean;
  noReduce?: boolean;
}

export type Verdict = "sound" | "unsound" | "invalid" | "unknown";

/** `id` and `label` are null for text that is no element. */
export interface Site {
  id: string | null;
  label: string | null;
  line: number | null;
  column: number | null;
}

export interface Finding {
  kind: string;
  severity: "error" | "warning" | "note";
  message: string;
  /** The most telling first. */
  elements: Site[];
  details: string[];
  help: string | null;
  /** Stays the same when the file is edited elsewhere. */
  fingerprint?: string;
  trace?: string[];
  marking?: Record<string, number>;
  cycle?: string[];
}

export interface Edit {
  action: string;
  instruction: string;
  /** The index of the finding that it is for. */
  fault: number;
  adds: string[];
  removes: string[];
  changes: string[];
  [argument: string]: unknown;
}

export interface Repair {
  description: string;
  edits: Edit[];
}

export interface Report {
  file: string;
  model: string | null;
  verdict: Verdict;
  notion: string | null;
  method: string | null;
  properties: Record<"option_to_complete" | "proper_completion" | "no_dead_transitions", boolean | null>;
  /** Errors first, and the root cause first among them. */
  findings: Finding[];
  assumptions: { message: string; elements: Site[] }[];
  states: number;
  seconds: number;
  /** Only from `explain`, the best first. */
  repairs?: Repair[];
}

export interface Export {
  text: string;
  /** What the format cannot say. */
  notes: string[];
}
