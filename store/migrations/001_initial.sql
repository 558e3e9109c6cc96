-- Times are Unix microseconds. An absent label is the empty string. So is every
-- shard: a file has only one, and the column lets it share its SQL with PostgreSQL.

CREATE TABLE state (
    one         INTEGER PRIMARY KEY CHECK (one = 1),
    salt        BLOB    NOT NULL,
    -- The text model, pinned by the first write.
    model       TEXT    NOT NULL DEFAULT '',
    fingerprint TEXT    NOT NULL DEFAULT '',
    dimensions  INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT INTO state (one, salt) VALUES (1, randomblob(32));

CREATE TABLE shards (
    shard       TEXT    PRIMARY KEY CHECK (shard = ''),
    -- Rises whenever the list of index segments changes.
    layout      INTEGER NOT NULL DEFAULT 0,
    -- Rises whenever rows are removed or rewritten rather than added.
    epoch       INTEGER NOT NULL DEFAULT 0,
    -- The epoch of a deletion whose bytes may still be in the log, else 0.
    unerased    INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

INSERT INTO shards (shard) VALUES ('');

CREATE TABLE memories (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    shard     TEXT    NOT NULL DEFAULT '',
    uid       BLOB    NOT NULL UNIQUE CHECK (length(uid) = 16),
    scope     TEXT    NOT NULL CHECK (scope <> ''),
    key       TEXT    NOT NULL,
    time      INTEGER NOT NULL,
    zone      INTEGER NOT NULL, -- seconds east of UTC
    claimed   INTEGER,          -- the time that the writer gave, if it lay in the future
    source    TEXT    NOT NULL,
    speaker   TEXT    NOT NULL,
    session   TEXT    NOT NULL,
    kind      TEXT    NOT NULL,
    modality  TEXT    NOT NULL,
    unit      INTEGER NOT NULL,
    gated     INTEGER NOT NULL CHECK (gated IN (0, 1)), -- its retention was natural
    overheard INTEGER NOT NULL CHECK (overheard IN (0, 1)),
    digest    INTEGER NOT NULL, -- half a hash of the content, then half of scope and speaker
    tags      TEXT,             -- a JSON array
    meta      TEXT,             -- a JSON object
    media     TEXT,             -- a JSON object, for a picture or a recording
    text      TEXT    NOT NULL  -- last, so that a long one is read only when asked for
) STRICT;

CREATE INDEX memories_by_time   ON memories (scope, time);
CREATE INDEX memories_by_key    ON memories (scope, key, time) WHERE key <> '';
CREATE INDEX memories_by_digest ON memories (digest, coalesce(claimed, time));
CREATE INDEX memories_by_kind   ON memories (scope, kind, time) WHERE kind NOT IN ('', 'passage');
CREATE INDEX memories_notes     ON memories (scope, time) WHERE session = '' AND kind <> 'passage';
CREATE INDEX memories_turns     ON memories (scope, session, time) WHERE session <> '';
CREATE INDEX memories_aliases   ON memories (scope) WHERE kind = 'alias';

CREATE TABLE passages (
    id     INTEGER PRIMARY KEY, -- memory id << 20 | passage number
    shard  TEXT    NOT NULL DEFAULT '',
    start  INTEGER NOT NULL,    -- bytes of the text
    end    INTEGER NOT NULL,
    vector BLOB    NOT NULL     -- int8, as sqlite-vec's vec_int8 reads it
) STRICT;

-- The models that are pinned for pictures and for sounds.
CREATE TABLE parts (
    modality    TEXT    PRIMARY KEY,
    model       TEXT    NOT NULL,
    fingerprint TEXT    NOT NULL,
    dimensions  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE media (
    id      INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard   TEXT    NOT NULL DEFAULT '',
    payload TEXT REFERENCES payloads, -- NULL if the original was not kept
    vector  BLOB                      -- int8; NULL until a model has seen it
) STRICT;

CREATE INDEX media_by_payload ON media (payload);
CREATE INDEX media_unseen     ON media (id) WHERE vector IS NULL;

-- Originals, each once. Those that are not in an outside object store are in chunks.
CREATE TABLE payloads (
    hash    TEXT    PRIMARY KEY, -- SHA-256, in hexadecimal
    secret  TEXT    NOT NULL DEFAULT '', -- the key of one that lies outside, if it is sealed
    shard   TEXT    NOT NULL DEFAULT '',
    outside INTEGER NOT NULL CHECK (outside IN (0, 1))
) STRICT, WITHOUT ROWID;

CREATE TABLE chunks (
    hash  TEXT    NOT NULL REFERENCES payloads,
    shard TEXT    NOT NULL DEFAULT '',
    n     INTEGER NOT NULL,
    data  BLOB    NOT NULL,
    UNIQUE (hash, n)
) STRICT;

CREATE TABLE edges (
    old        INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    new        INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    shard      TEXT    NOT NULL DEFAULT '',
    origin     TEXT    NOT NULL CHECK (origin IN ('key', 'caller', 'judge')),
    confidence REAL    NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    undone     INTEGER NOT NULL CHECK (undone IN (0, 1)),
    PRIMARY KEY (old, new),
    CHECK (old <> new)
) STRICT, WITHOUT ROWID;

CREATE INDEX edges_by_new ON edges (new);

CREATE TABLE links (
    older INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    shard TEXT    NOT NULL DEFAULT '',
    kind  TEXT    NOT NULL CHECK (kind IN ('anchor', 'reinforcement')),
    PRIMARY KEY (older, newer, kind),
    CHECK (older < newer)
) STRICT, WITHOUT ROWID;

CREATE INDEX links_by_newer ON links (newer);

CREATE TABLE uses (
    id       INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard    TEXT    NOT NULL DEFAULT '',
    strength REAL    NOT NULL CHECK (strength BETWEEN -1 AND 1),
    time     INTEGER NOT NULL,
    count    INTEGER NOT NULL
) STRICT;

-- How many packets retrieved a memory, and how many raised it in an interrupt.
CREATE TABLE appearances (
    id        INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard     TEXT    NOT NULL DEFAULT '',
    retrieved INTEGER NOT NULL,
    raised    INTEGER NOT NULL
) STRICT;

-- Memories that say the same. A family is named by the first ID that it had.
CREATE TABLE families (
    id     INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard  TEXT    NOT NULL DEFAULT '',
    family INTEGER NOT NULL
) STRICT;

CREATE INDEX families_by_name ON families (family);

-- The topics that each memory bears on. A topic is a salted hash of its scope and
-- its name, and a page reads its words from the memories.
CREATE TABLE mentions (
    id         INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    topic      INTEGER NOT NULL,
    shard      TEXT    NOT NULL DEFAULT '',
    role       INTEGER NOT NULL, -- a memory.Role
    importance REAL    NOT NULL,
    place      INTEGER NOT NULL, -- among those of its memory
    PRIMARY KEY (id, topic)
) STRICT, WITHOUT ROWID;

CREATE INDEX mentions_by_topic ON mentions (topic);

-- These two name a scope by a salted hash, and hold only IDs and figures, so
-- that forgetting a memory need not touch them.
CREATE TABLE loops (
    scope INTEGER PRIMARY KEY,
    shard TEXT    NOT NULL DEFAULT '',
    state TEXT    NOT NULL -- JSON
) STRICT;

-- The memories of a scope, and of those below it, have been through a stage up to last_id.
CREATE TABLE passes (
    scope   INTEGER PRIMARY KEY,
    shard   TEXT    NOT NULL DEFAULT '',
    last_id INTEGER NOT NULL
) STRICT;

-- The last time at which a keyed memory was sent again unchanged.
CREATE TABLE restatements (
    id    INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard TEXT    NOT NULL DEFAULT '',
    time  INTEGER NOT NULL,
    zone  INTEGER NOT NULL
) STRICT;

-- Memories that the revision judge has yet to see.
CREATE TABLE unrevised (
    id    INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    shard TEXT    NOT NULL DEFAULT ''
) STRICT;

-- The files that have been indexed. A row holds nothing of a file's content.
CREATE TABLE documents (
    scope  TEXT NOT NULL,
    path   TEXT NOT NULL,
    shard  TEXT NOT NULL DEFAULT '',
    folder TEXT NOT NULL, -- the one that was being indexed
    stamp  TEXT NOT NULL, -- changes whenever the file does
    PRIMARY KEY (scope, path)
) STRICT, WITHOUT ROWID;

CREATE INDEX memories_by_path ON memories (scope, meta ->> 'path', meta ->> 'part') WHERE kind = 'passage';

CREATE TABLE tombstones (
    uid      BLOB PRIMARY KEY,
    shard    TEXT NOT NULL DEFAULT '',
    key_hash BLOB, -- of the salt, the scope and the key
    salt     BLOB, -- NULL for this store's own
    heir     BLOB, -- the uid under which the same record lives on
    evicted  INTEGER NOT NULL DEFAULT 0 CHECK (evicted IN (0, 1))
) STRICT, WITHOUT ROWID;

CREATE INDEX tombstones_by_key  ON tombstones (key_hash) WHERE key_hash IS NOT NULL;
CREATE INDEX tombstones_by_heir ON tombstones (heir) WHERE heir IS NOT NULL;

-- The salts of the other stores whose tombstones have come here.
CREATE TABLE salts (
    salt BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The search index, which can always be rebuilt from the tables above. A
-- segment covers the memories after the previous segment's, up to last_id.
CREATE TABLE segments (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    shard    TEXT    NOT NULL DEFAULT '',
    last_id  INTEGER NOT NULL UNIQUE,
    passages INTEGER NOT NULL
) STRICT;

CREATE TABLE blocks (
    id    INTEGER PRIMARY KEY, -- segment id << 20 | block number
    shard TEXT    NOT NULL DEFAULT '',
    data  BLOB NOT NULL
) STRICT;

-- Edges from other stores, by uid, of which an end has yet to arrive.
CREATE TABLE loose_edges (
    old        BLOB    NOT NULL,
    new        BLOB    NOT NULL,
    origin     TEXT    NOT NULL,
    confidence REAL    NOT NULL,
    undone     INTEGER NOT NULL CHECK (undone IN (0, 1)),
    PRIMARY KEY (old, new)
) STRICT, WITHOUT ROWID;

CREATE INDEX loose_edges_by_new ON loose_edges (new);

-- The last four tables spare a sync from reading a whole remote, and may be
-- emptied together at any time. A remote is a salted hash of its place and scope.
CREATE TABLE remotes (
    id INTEGER PRIMARY KEY
) STRICT;

-- What may have changed since the last sync.
CREATE TABLE outbox (
    remote INTEGER NOT NULL,
    uid    BLOB    NOT NULL,
    stamp  INTEGER NOT NULL, -- random, and new with each change
    held   INTEGER NOT NULL DEFAULT 0 CHECK (held IN (0, 1)), -- an object has had it
    PRIMARY KEY (remote, uid)
) STRICT, WITHOUT ROWID;

CREATE TABLE objects (
    id     INTEGER PRIMARY KEY, -- a salted hash of the remote and the name
    remote INTEGER NOT NULL,
    name   TEXT    NOT NULL,
    bytes  INTEGER NOT NULL,
    lines  INTEGER NOT NULL,
    stuck  INTEGER NOT NULL     -- the time since which it could not all be taken in, or 0
) STRICT;

-- The lines of those objects.
CREATE TABLE holdings (
    uid    BLOB    NOT NULL,
    object INTEGER NOT NULL,
    line   INTEGER NOT NULL,
    buried INTEGER NOT NULL CHECK (buried IN (0, 1)),
    digest INTEGER NOT NULL,
    fate   INTEGER NOT NULL, -- a store.Fate
    PRIMARY KEY (uid, object, line)
) STRICT, WITHOUT ROWID;

CREATE INDEX holdings_by_object ON holdings (object, fate);

-- The hashed keys and sessions of servers on several machines. One that serves a file keeps its own beside it.
CREATE TABLE credentials (
    kind  TEXT NOT NULL,
    id    TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;
