-- The files that have been indexed. A row holds nothing of a file's content.
CREATE TABLE documents (
    scope  TEXT NOT NULL,
    path   TEXT NOT NULL,
    folder TEXT NOT NULL, -- the one that was being indexed
    stamp  TEXT NOT NULL, -- changes whenever the file does
    PRIMARY KEY (scope, path)
) STRICT, WITHOUT ROWID;

CREATE INDEX memories_by_path ON memories (scope, json_extract(meta, '$.path'), json_extract(meta, '$.part')) WHERE kind = 'passage';
