-- The tables are those of a file, whose schema says what each column holds.
--
-- Here the column shard is a row's top-level scope. It is in every key, primary
-- or foreign, so that the tables can be partitioned by it. Only the few rows
-- at the top, and what a sync and the servers keep at the bottom, belong to the whole store.
-- Text that is sorted has the collation "C", to sort as it does in a file.

CREATE TABLE cortext_format (version integer NOT NULL);

INSERT INTO cortext_format VALUES (0);

CREATE TABLE state (
    one         integer PRIMARY KEY CHECK (one = 1),
    salt        bytea   NOT NULL,
    model       text    NOT NULL DEFAULT '',
    fingerprint text    NOT NULL DEFAULT '',
    dimensions  integer NOT NULL DEFAULT 0
);

INSERT INTO state (one, salt) VALUES (1, uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

CREATE TABLE parts (
    modality    text    PRIMARY KEY,
    model       text    NOT NULL,
    fingerprint text    NOT NULL,
    dimensions  integer NOT NULL
);

CREATE TABLE salts (salt bytea PRIMARY KEY);

-- These are the parts of the dialect that are too long for a phrase.

CREATE FUNCTION json_strings(list json) RETURNS TABLE (value text) LANGUAGE sql IMMUTABLE
    AS $$ SELECT e COLLATE "C" FROM json_array_elements_text(CASE WHEN json_typeof(list) = 'array' THEN list END) e $$;

CREATE FUNCTION json_spelling(object json, name text) RETURNS text LANGUAGE sql IMMUTABLE
    RETURN coalesce(object ->> name, (object -> name)::text);

CREATE FUNCTION json_integer(value json) RETURNS bigint LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN value::text ~ '^-?[0-9]{1,18}$' THEN value::text::bigint END;

-- The byte 1 and the two bytes after it stand for one that text cannot hold.
CREATE FUNCTION text_bytes(escaped text) RETURNS bigint LANGUAGE sql IMMUTABLE
    RETURN 2 * octet_length(replace(escaped, chr(1), '')) - octet_length(escaped);

CREATE FUNCTION length(vector halfvec) RETURNS integer LANGUAGE sql IMMUTABLE
    RETURN vector_dims(vector);

CREATE TABLE shards (
    shard    text COLLATE "C" PRIMARY KEY,
    layout   bigint NOT NULL DEFAULT 0,
    epoch    bigint NOT NULL DEFAULT 0,
    unerased bigint NOT NULL DEFAULT 0
);

CREATE TABLE memories (
    id        bigint  NOT NULL,
    shard     text    COLLATE "C" NOT NULL CHECK (shard = split_part(scope, '/', 1)),
    uid       bytea   NOT NULL CHECK (length(uid) = 16),
    scope     text    COLLATE "C" NOT NULL CHECK (scope <> ''),
    key       text    COLLATE "C" NOT NULL,
    time      bigint  NOT NULL,
    zone      integer NOT NULL,
    claimed   bigint,
    source    text    COLLATE "C" NOT NULL,
    speaker   text    COLLATE "C" NOT NULL,
    session   text    COLLATE "C" NOT NULL,
    kind      text    COLLATE "C" NOT NULL,
    modality  text    COLLATE "C" NOT NULL,
    unit      bigint  NOT NULL,
    gated     boolean NOT NULL,
    overheard boolean NOT NULL,
    digest    bigint  NOT NULL,
    tags      json,
    meta      json,
    media     json,
    text      text    NOT NULL,
    PRIMARY KEY (shard, id),
    UNIQUE (uid, shard)
);

-- This and passages_by_memory have no order of IDs to offer. Given one, the planner
-- would look for a small shard's latest rows among those of all the others.
CREATE INDEX memories_by_id     ON memories USING hash (id);
CREATE INDEX memories_by_time   ON memories (scope, time, id);
CREATE INDEX memories_by_key    ON memories (scope, key, time, uid) WHERE key <> '';
CREATE INDEX memories_by_digest ON memories (digest, coalesce(claimed, time));
CREATE INDEX memories_by_kind   ON memories (scope, kind, time, id) WHERE kind NOT IN ('', 'passage');
CREATE INDEX memories_notes     ON memories (scope, time, id) WHERE session = '' AND kind <> 'passage';
CREATE INDEX memories_turns     ON memories (scope, session, time, id) WHERE session <> '';
CREATE INDEX memories_aliases   ON memories (shard) WHERE kind = 'alias';
CREATE INDEX memories_passages  ON memories (shard) WHERE kind = 'passage';
CREATE INDEX memories_by_path   ON memories (scope, (meta ->> 'path'), json_integer(meta -> 'part')) WHERE kind = 'passage';

CREATE SEQUENCE memory_ids;

-- No rollback undoes a sequence, so it counts only once a memory is stored or has been deleted.
CREATE FUNCTION last_memory_id() RETURNS bigint LANGUAGE sql
    RETURN CASE WHEN EXISTS (SELECT 1 FROM memories) OR EXISTS (SELECT 1 FROM shards WHERE epoch > 0)
        THEN pg_sequence_last_value('memory_ids') ELSE 0 END;

CREATE FUNCTION next_memory_id(wanted bigint) RETURNS bigint LANGUAGE sql
    RETURN CASE WHEN wanted > 0 AND wanted > last_memory_id() THEN setval('memory_ids', wanted) ELSE nextval('memory_ids') END;

CREATE TABLE passages (
    id     bigint  NOT NULL,
    shard  text    COLLATE "C" NOT NULL,
    start  integer NOT NULL,
    "end"  integer NOT NULL,
    vector halfvec NOT NULL, -- of whole numbers from -127 to 127
    PRIMARY KEY (shard, id)
);

CREATE INDEX passages_by_memory ON passages ((id >> 20));

-- Plans serve every scope. Where one holds nearly all rows, the others must still be read by their indexes.
ALTER TABLE memories ALTER scope SET (n_distinct = 100), ALTER shard SET (n_distinct = 100);
ALTER TABLE passages ALTER shard SET (n_distinct = 100);

CREATE TABLE payloads (
    hash    text    NOT NULL,
    shard   text    COLLATE "C" NOT NULL,
    outside boolean NOT NULL,
    secret  text    NOT NULL DEFAULT '',
    PRIMARY KEY (hash, shard)
);

CREATE TABLE chunks (
    hash  text    NOT NULL,
    shard text    COLLATE "C" NOT NULL,
    n     integer NOT NULL,
    data  bytea   NOT NULL,
    PRIMARY KEY (hash, n, shard),
    FOREIGN KEY (hash, shard) REFERENCES payloads
);

CREATE TABLE media (
    id      bigint NOT NULL,
    shard   text   COLLATE "C" NOT NULL,
    payload text,
    vector  bytea,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE,
    FOREIGN KEY (payload, shard) REFERENCES payloads
);

CREATE INDEX media_by_shard   ON media (shard);
CREATE INDEX media_by_payload ON media (payload);
CREATE INDEX media_unseen     ON media (id) WHERE vector IS NULL;

CREATE TABLE edges (
    old        bigint           NOT NULL,
    new        bigint           NOT NULL CHECK (old <> new),
    shard      text             COLLATE "C" NOT NULL,
    origin     text             NOT NULL CHECK (origin IN ('key', 'caller', 'judge')),
    confidence double precision NOT NULL CHECK (confidence BETWEEN 0 AND 1),
    undone     boolean          NOT NULL,
    PRIMARY KEY (old, new, shard),
    FOREIGN KEY (shard, old) REFERENCES memories ON DELETE CASCADE,
    FOREIGN KEY (shard, new) REFERENCES memories ON DELETE CASCADE
);

CREATE INDEX edges_by_new ON edges (new, shard);

CREATE TABLE links (
    older bigint NOT NULL,
    newer bigint NOT NULL CHECK (older < newer),
    shard text   COLLATE "C" NOT NULL,
    kind  text   NOT NULL CHECK (kind IN ('anchor', 'reinforcement')),
    PRIMARY KEY (older, newer, kind, shard),
    FOREIGN KEY (shard, older) REFERENCES memories ON DELETE CASCADE,
    FOREIGN KEY (shard, newer) REFERENCES memories ON DELETE CASCADE
);

CREATE INDEX links_by_newer ON links (newer, shard);

CREATE TABLE uses (
    id       bigint           NOT NULL,
    shard    text             COLLATE "C" NOT NULL,
    strength double precision NOT NULL CHECK (strength BETWEEN -1 AND 1),
    time     bigint           NOT NULL,
    count    bigint           NOT NULL,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE TABLE appearances (
    id        bigint NOT NULL,
    shard     text   COLLATE "C" NOT NULL,
    retrieved bigint NOT NULL,
    raised    bigint NOT NULL,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE TABLE families (
    id     bigint NOT NULL,
    shard  text   COLLATE "C" NOT NULL,
    family bigint NOT NULL,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE INDEX families_by_name ON families (family);

CREATE TABLE mentions (
    id         bigint           NOT NULL,
    topic      bigint           NOT NULL,
    shard      text             COLLATE "C" NOT NULL,
    role       integer          NOT NULL,
    importance double precision NOT NULL,
    place      integer          NOT NULL,
    PRIMARY KEY (id, topic, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE INDEX mentions_by_topic ON mentions (topic);

CREATE TABLE loops (
    scope bigint NOT NULL,
    shard text   COLLATE "C" NOT NULL,
    state text   NOT NULL,
    PRIMARY KEY (scope, shard)
);

CREATE TABLE passes (
    scope   bigint NOT NULL,
    shard   text   COLLATE "C" NOT NULL,
    last_id bigint NOT NULL,
    PRIMARY KEY (scope, shard)
);

CREATE TABLE restatements (
    id    bigint  NOT NULL,
    shard text    COLLATE "C" NOT NULL,
    time  bigint  NOT NULL,
    zone  integer NOT NULL,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE TABLE unrevised (
    id    bigint NOT NULL,
    shard text   COLLATE "C" NOT NULL,
    PRIMARY KEY (id, shard),
    FOREIGN KEY (shard, id) REFERENCES memories ON DELETE CASCADE
);

CREATE TABLE documents (
    scope  text COLLATE "C" NOT NULL,
    path   text COLLATE "C" NOT NULL,
    shard  text COLLATE "C" NOT NULL,
    folder text NOT NULL,
    stamp  text NOT NULL,
    PRIMARY KEY (scope, path, shard)
);

CREATE TABLE tombstones (
    uid      bytea   NOT NULL,
    shard    text    COLLATE "C" NOT NULL DEFAULT '', -- '' if it came from another store, which does not tell
    key_hash bytea,
    salt     bytea,
    heir     bytea,
    evicted  boolean NOT NULL DEFAULT false,
    PRIMARY KEY (uid, shard)
);

CREATE INDEX tombstones_by_key  ON tombstones (key_hash) WHERE key_hash IS NOT NULL;
CREATE INDEX tombstones_by_heir ON tombstones (heir) WHERE heir IS NOT NULL;

CREATE SEQUENCE segment_ids;

CREATE TABLE segments (
    id       bigint NOT NULL DEFAULT nextval('segment_ids'),
    shard    text   COLLATE "C" NOT NULL,
    last_id  bigint NOT NULL,
    passages bigint NOT NULL,
    PRIMARY KEY (id, shard),
    UNIQUE (shard, last_id)
);

CREATE TABLE blocks (
    id    bigint NOT NULL,
    shard text   COLLATE "C" NOT NULL,
    data  bytea  NOT NULL,
    PRIMARY KEY (id, shard)
);

-- Neither would shrink enough to pay for being compressed.
ALTER TABLE blocks ALTER data SET STORAGE EXTERNAL;
ALTER TABLE chunks ALTER data SET STORAGE EXTERNAL;

-- What a sync keeps.

CREATE TABLE loose_edges (
    old        bytea            NOT NULL,
    new        bytea            NOT NULL,
    origin     text             NOT NULL,
    confidence double precision NOT NULL,
    undone     boolean          NOT NULL,
    PRIMARY KEY (old, new)
);

CREATE INDEX loose_edges_by_new ON loose_edges (new);

CREATE TABLE remotes (id bigint PRIMARY KEY);

CREATE TABLE outbox (
    remote bigint NOT NULL,
    uid    bytea  NOT NULL,
    stamp  bigint NOT NULL,
    held   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (remote, uid)
);

CREATE TABLE objects (
    id     bigint PRIMARY KEY,
    remote bigint NOT NULL,
    name   text   COLLATE "C" NOT NULL,
    bytes  bigint NOT NULL,
    lines  bigint NOT NULL,
    stuck  bigint NOT NULL
);

CREATE TABLE holdings (
    uid    bytea   NOT NULL,
    object bigint  NOT NULL,
    line   bigint  NOT NULL,
    buried boolean NOT NULL,
    digest bigint  NOT NULL,
    fate   integer NOT NULL,
    PRIMARY KEY (uid, object, line)
);

CREATE INDEX holdings_by_object ON holdings (object, fate);

-- What the servers of the store share.

CREATE TABLE credentials (
    kind  text COLLATE "C" NOT NULL,
    id    text COLLATE "C" NOT NULL,
    value text NOT NULL,
    PRIMARY KEY (kind, id)
);
