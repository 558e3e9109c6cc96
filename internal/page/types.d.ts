// The server's objects, as far as the page reads them. /openapi.json has them whole.

interface Me {
  name: string;
  scope: string;
  read_only: boolean;
  companion: boolean;
  asker?: string;
  methods: string[];
}

/** A stretch of a memory's text in bytes of UTF-8, and of its recording in seconds. */
interface Span {
  start: number;
  end: number;
  from?: number;
}

interface Memory {
  id: number;
  key?: string;
  scope: string;
  time: string;
  source?: string;
  speaker?: string;
  session?: string;
  kind?: string;
  tags?: string[];
  meta?: Record<string, unknown>;
  modality: "text" | "image" | "audio";
  text: string;
  media?: { name?: string; bytes?: number; seconds?: number; pending?: boolean };
  overheard?: boolean;
  unit?: number;
  superseded_by?: number;
}

interface Explanation {
  words: string[];
  reasons: { name: string; effect: number }[];
  rule?: string;
}

interface Hit extends Memory {
  score?: number;
  count?: number;
  passage?: Span;
  explain?: Explanation;
}

interface Edge {
  old: number;
  new: number;
  origin: "key" | "caller" | "judge";
}

interface Lineage {
  memories: Memory[];
  edges: Edge[];
  partly_outdated?: number[];
}

interface Topic {
  name: string;
  kind: string;
  scope: string;
  aliases?: string[];
  memories?: number;
}

interface Quote {
  id: number;
  time: string;
  speaker?: string;
  text: string;
  overheard?: boolean;
  undated?: boolean;
}

interface Line extends Quote {
  section?: string;
  outdated?: Quote[];
}

interface TopicPage extends Topic {
  lines: Line[];
  more?: number;
  warning?: string;
}

interface Neighbour extends Topic {
  ids: number[];
}

interface Gauges {
  focus: number;
  sensitivity: number;
  stability: number;
  effective_focus: number;
  effective_sensitivity: number;
  coherence: number;
  working: number;
  working_slots: number;
  last_signal?: string;
  backlog: number;
  last_consolidation?: {
    time: string;
    done: boolean;
    stages?: { name: string; count: number }[];
    corrections?: number;
  };
}

/** The reply of each method. */
interface Replies {
  ask: { answer: string | null; heard?: string };
  consolidate: { done: boolean; edges: Edge[] };
  corrections: Lineage;
  facets: { scope: { value: string; count: number }[] };
  forget: { restored?: number[]; copies?: number[] };
  get: { memories: Memory[] };
  graph: { nodes: (Topic & { neighbours: Neighbour[] })[] };
  history: Lineage;
  list: { memories: Memory[]; next?: string };
  recall: { hits: Hit[]; warning?: string };
  remember: { id: number; supersedes: number[]; private?: boolean; warning?: string };
  timeline: { memories: Memory[] };
  topic: { pages: TopicPage[] };
  topics: { topics: Topic[]; warning?: string };
  unlink: object;
}

/** What a view is given. Its signal aborts when the reader leaves it. */
interface Visit {
  me: Me;
  scope: string;
  place: URLSearchParams;
  signal: AbortSignal;
}

// An audio worklet's globals, which the DOM's types lack.
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;
