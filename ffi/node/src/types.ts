// What the methods take and return. The fields are those of the command line's JSON.

/** A picture in rows from the top. An `ImageData` is one. */
export interface Pixels {
  data: Uint8Array | Uint8ClampedArray;
  width: number;
  height: number;
  /** 1 for grey, 3 for RGB, and by default 4 for RGBA. */
  channels?: number;
}

/** Interleaved samples, which need a `sample_rate`. Floats run from -1 to 1. */
export type Samples = Float32Array | Float64Array | Int16Array | Int32Array;

/** A picture or a recording on disk. */
export interface MediaFile {
  file: string | URL;
}

/** A string is always text, and bytes are the content of a picture's or a recording's file. */
export type Content = string | MediaFile | Uint8Array | ArrayBuffer | Pixels | Samples;

/** A `Date`, which is taken to be in the local zone, or RFC 3339. */
export type Time = Date | string;

export type Modality = "text" | "image" | "audio";

export type IDs = number | readonly number[];

/** Stops a long call. What it had committed stays. */
export interface Abortable {
  signal?: AbortSignal | undefined;
}

/** How to open a store. */
export interface Options {
  /** The file of the key that encrypts the store. One that is given as undefined is refused. */
  key_file?: string;
  /** Stands in for a key file. One that is given as undefined is refused. */
  passphrase?: string;
  /** "text", "multilingual" or the path of a GGUF file. By default it is the store's own. */
  model?: string;
  speech_model?: "speech" | "speech-base" | "speech-small";
  /** The most cores that one call uses. */
  threads?: number;
  /** How many layers of the text model run on a GPU, in a build with llama.cpp. */
  gpu_layers?: number;
  focus?: number;
  sensitivity?: number;
  stability?: number;
  /** How many memories `process` keeps a scope within. */
  capacity?: number;
}

export interface Scoped {
  /** A path such as "work/acme", made by `scope`. One that is given as undefined is refused. */
  scope?: string;
}

interface Labels extends Scoped {
  source?: string;
  /** Who said it: a name, or "assistant" for all that an agent writes. */
  speaker?: string;
  session?: string;
  kind?: string;
  tags?: readonly string[];
  meta?: Record<string, unknown>;
}

/** Selects the memories that meet all of its conditions. One that is given as undefined or empty is refused. */
export interface Filter extends Labels {
  /** Add the scopes above this one. */
  inherit?: boolean;
  modality?: Modality;
  since?: Time;
  until?: Time;
  /** The meta value "path" is this file, or lies in this folder. */
  path?: string;
}

export interface Limited {
  limit?: number;
}

/** Describes {@link Samples}. */
export interface Sampled {
  /** In hertz. */
  sample_rate?: number;
  /** By default 1. */
  channels?: number;
}

export interface Note extends Labels {
  /** The text, or the caption of a picture or a recording. */
  text?: string;
  /** Names the memory within its scope. Writing to a key again supersedes what it held. */
  key?: string;
  /** When it was said. */
  time?: Time;
  /** The ID of the memory that it corrects. */
  replaces?: number;
  overheard?: boolean;
  /** It was taken automatically, so secrets in it are masked. */
  captured?: boolean;
  /** Leave the search for what it corrects to `consolidate`. */
  no_revise?: boolean;
}

/** An item for `rememberAll`. */
export type Item = string | (Note & Partial<MediaFile>);

export interface Signal extends Note {
  retention?: "natural" | "durable" | "boundary" | "ephemeral";
  include_embedding?: boolean;
  /** Let silence and an unchanged scene reach the models. */
  unfiltered?: boolean;
}

export interface Question extends Filter {
  /** The asker's now, which "yesterday" counts from. */
  time?: Time;
  /** Whom "I" means. */
  asker?: string;
  /** Answer from what had been said by then. */
  as_of?: Time;
}

interface Search extends Question {
  /** Replaces the floor that silences unrelated questions. Zero turns it off. */
  min_score?: number;
}

export interface Query extends Search {
  text?: string;
  top?: number;
  mode?: "words" | "vectors";
  exact?: boolean;
  passages?: boolean;
  /** How many of its neighbours each hit brings, in `before` and `after`. */
  around?: number;
  explain?: boolean;
}

export interface Prompt extends Search {
  /** The most tokens of the whole block. */
  budget?: number;
  /** With an empty text, ask for what to know at the start of a conversation. */
  digest?: boolean;
  compact?: boolean;
  /** Memories to leave out, since the model has them. So are the turns of `known_session`, from `known_since` on. */
  known_ids?: readonly number[];
  known_session?: string;
  known_since?: Time;
}

/** A stretch of a memory's text, in bytes of UTF-8, and if that was spoken, of its recording, in seconds. */
export interface Span {
  start: number;
  end: number;
  from?: number;
  to?: number;
}

/** The picture or recording that a memory was made from. */
export interface Attachment {
  sha256: string;
  /** The name of its file, if it came from one. */
  name?: string;
  mimetype?: string;
  bytes?: number;
  seconds?: number;
  language?: string;
  cues?: Span[];
  /** No model has seen it yet, so only its caption finds it. */
  pending?: boolean;
}

/** One stored statement, picture or recording. */
export interface Memory {
  id: number;
  uid: string;
  scope: string;
  /** RFC 3339, with the offset that it was said in. */
  time: string;
  modality: Modality;
  text: string;
  key?: string;
  source?: string;
  speaker?: string;
  session?: string;
  kind?: string;
  tags?: string[];
  meta?: Record<string, unknown>;
  media?: Attachment;
  overheard?: boolean;
  unit?: number;
  natural?: boolean;
  /** The ID of the memory that corrects it. A current memory has none. */
  superseded_by?: number;
}

/** Why a hit ranks where it does. Effects are in logits. */
export interface Explanation {
  words: string[];
  cosine: number;
  reasons: { name: string; effect: number }[];
  rule?: string;
}

/** A memory that a query found. */
export interface Hit extends Memory {
  /** From 0 to 1. */
  score: number;
  /** How often the speaker said the same, if more than once. */
  count?: number;
  passage?: Span;
  explain?: Explanation;
  before?: Memory[];
  after?: Memory[];
}

export interface Result {
  /** The best first. A superseded memory follows its correction. */
  hits: Hit[];
  scope: string;
  warning?: string;
  total_ms: number;
}

/** The reply to a question. */
export interface Answer {
  /** One line, fit to be read aloud, or null if no memory answers. */
  answer: string | null;
  /** The current memory, and then any older ones that are quoted beside it. */
  ids: number[];
  overheard?: boolean;
  /** Its date is over. */
  passed?: boolean;
  /** The transcript of a spoken question. */
  heard?: string;
  scope: string;
  warning?: string;
  total_ms: number;
}

/** Memories made ready for a prompt. */
export interface Block {
  /** Empty if nothing is relevant. */
  text: string;
  tokens: number;
  ids: number[];
  scope: string;
  warning?: string;
  total_ms: number;
}

/** What became of a note. */
export interface Receipt {
  id: number;
  key: string;
  /** The store held it already. */
  replayed: boolean;
  supersedes: number[];
  superseded_by?: number;
  /** All of it was private, so nothing was stored. */
  private?: boolean;
  /** It had been forgotten, and was not stored again. */
  forgotten?: boolean;
  warning?: string;
}

/** The context of a signal. It also has keys for the programs of Cortext 1.x, which are left untyped. */
export interface Packet {
  retrieved_memory: Hit[];
  working_memory: Memory[];
  should_interrupt: boolean;
  at_boundary: boolean;
  boundary_type: "pause" | "drift" | "capacity" | "explicit_turn" | null;
  boundary_score: number;
  consolidation_state: "none" | "recommended" | "required";
  output: {
    decision: boolean;
    dropped: "silence" | "filler" | "repetition" | null;
    stored_memory_id: number | null;
    stored: Receipt | null;
    unit: number | null;
    anchor: number | null;
    evicted: number[];
    effective_focus: number;
    effective_sensitivity: number;
    coherence: number;
  };
  /** What is said in the signal's recording, whether or not that was stored. */
  transcript?: string;
  warning?: string;
  embedding?: number[];
  encode_ms: number;
  process_ms: number;
  hydrate_ms: number;
  total_ms: number;
}

/** An input as its model sees it. Only those of one modality can be compared. */
export interface Embedding {
  embedding: number[];
  modality: Modality;
  transcript?: string;
  tokens: number;
  encode_ms: number;
}

export interface Page {
  memories: Memory[];
  /** The cursor of the following page. The last has none. */
  next?: string;
}

/** Says that the memory `new` supersedes the memory `old`. */
export interface Edge {
  old: number;
  new: number;
  origin: "key" | "caller" | "judge";
  confidence: number;
  undone?: boolean;
}

/** How a fact changed, the oldest memory first. */
export interface History {
  memories: Memory[];
  edges: Edge[];
  /** From `corrections`: the IDs of those that hold something which their correction lacks. */
  partly_outdated?: number[];
}

/** Joins a memory to a later one. */
export interface Link {
  from: number;
  to: number;
  kind: "sequence" | "anchor" | "reinforcement" | "consolidation";
}

/** Counts by each label, the commonest value first. */
export type Facets = Partial<
  Record<"scope" | "source" | "speaker" | "session" | "kind" | "tag", { value: string; count: number }[]>
>;

/** Something that has a page, in one scope. */
export interface Topic {
  name: string;
  kind: "profile" | "latest" | "person" | "place" | "thing" | "theme";
  scope: string;
  aliases?: string[];
  /** How many current memories bear on it. */
  memories?: number;
}

export interface TopicList {
  topics: Topic[];
  warning?: string;
  distil_ms: number;
  total_ms: number;
}

/** Some words of a memory. */
export interface Quote {
  id: number;
  time: string;
  text: string;
  speaker?: string;
  overheard?: boolean;
  /** Its time is a guess. */
  undated?: boolean;
}

/** Quotes a current memory. */
export interface Line extends Quote {
  section?: string;
  /** The notes that it corrects only in part. The rest of what they say still holds. */
  outdated?: Quote[];
  /** The IDs of those. */
  partly_corrects?: number[];
}

/** What is currently known of a topic, the newest first. */
export interface TopicPage extends Topic {
  lines: Line[];
  /** How many memories found no room. */
  more?: number;
  warning?: string;
}

/** An entity, with the memories that tie it to a node. */
export interface Neighbour extends Topic {
  ids: number[];
}

/** A topic with the current memories that mention it, and the entities that those also name. */
export interface Node extends Topic {
  ids: number[];
  neighbours: Neighbour[];
}

/** Two names that mean the same. */
export interface Alias {
  id: number;
  scope: string;
  name: string;
  other: string;
}

export interface Stats {
  memories: number;
  superseded: number;
  unrevised: number;
  pending: number;
  scopes: number;
  text_bytes: number;
  earliest?: string;
  latest?: string;
  /** The size of the store, if all of it was selected. */
  file_bytes?: number;
  model: string;
}

/** The IDs that are gone, those that are current again, and those of any copies of the text that remain. */
export interface Forgotten {
  ids: number[];
  restored: number[];
  copies: number[];
  /** How many captured notes were dropped before they were stored. */
  spooled?: number;
}

export interface Consolidation {
  /** False if the deadline left work for another pass. */
  done: boolean;
  stages: { name: string; count: number; ms: number }[];
  edges: Edge[];
  warning?: string;
  total_ms: number;
}

/** The lines of an import, by what became of them. */
export interface Imported {
  added: number;
  known: number;
  forgotten: number;
  refused: number;
  failures: { line: number; error: string }[];
}

export interface Check {
  ok: boolean;
  problems: string[];
}
