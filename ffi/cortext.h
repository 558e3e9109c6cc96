/*
 * Cortext: local memory for apps, agents, devices and people.
 *
 *     cortext_handle h = cortext_open("memory.db", NULL);
 *     cortext_string_free(cortext_call(h, "remember", "{\"text\": \"Bailey is allergic to bees.\"}", NULL, 0, NULL));
 *     char *reply = cortext_call(h, "recall", "{\"text\": \"allergies\"}", NULL, 0, NULL);
 *     puts(reply ? reply : cortext_last_error());
 *     cortext_string_free(reply);
 *     cortext_free(h);
 *
 * The first part of this file reaches all of Cortext. The second is the
 * interface of Cortext 1.x, for the programs that were written for it.
 *
 * Threads. Any thread may call any function, and may share a handle with
 * others. Calls block.
 *
 * Memory. Text is UTF-8. No argument but the callbacks' user pointer is used after
 * its call has returned. Each char * that is returned is the caller's, to free
 * with cortext_string_free; each const char * is the library's.
 *
 * Errors. A function that fails returns NULL or a status that is not 0, and sets
 * the calling thread's error. One that succeeds clears it. The two that read the
 * error, cortext_version and cortext_string_free leave it as it is.
 *
 * Processes. The library starts threads as it is loaded. In a child that is
 * forked after that, every call fails with the kind "forked", so load it after
 * forking, or exec. It cannot be unloaded.
 */
#ifndef CORTEXT_H
#define CORTEXT_H

#include <stddef.h>
#include <stdint.h>

#define CORTEXT_VERSION "2.0.0"

#ifndef CORTEXT_API
#define CORTEXT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* An open store. It is a number that is never used twice, and no address: using
 * one that was freed is an error like any other. */
typedef void *cortext_handle;

/*
 * Opens the store at path, and creates it if need be. ":memory:" is a private
 * store that leaves no file, and NULL is the user's own, as in cortext_cli.
 * A URL such as postgres://user@host/database names a store in PostgreSQL.
 * Options are NULL or a JSON object, with any of:
 *
 *   key_file      the file of the key that encrypts the store, or else:
 *   passphrase    its passphrase; neither may be null or empty
 *   model         "text", "multilingual" or the path of a GGUF file; by default the store's own
 *   speech_model  "speech", "speech-base" or "speech-small"; likewise
 *   threads       the most cores that one call uses; by default all
 *   gpu_layers    how many layers of the text model run on a GPU, in a build with llama.cpp
 *   focus, sensitivity, stability   from 0 to 1; by default 0.7, 0.5 and 0.8
 *   capacity      how many memories "process" keeps a scope within; by default any number
 */
CORTEXT_API cortext_handle cortext_open(const char *path, const char *options);

/* Waits for the handle's running calls and closes it. NULL is fine. If closing
 * fails, the thread's error says so, and the handle is closed all the same. */
CORTEXT_API void cortext_free(cortext_handle h);

/*
 * Calls a method. The request is a JSON object, and NULL is {}. An unknown field
 * is an error, as is a scope or a condition that is given but null or empty.
 * Data are NULL, or size bytes that go with the request. The reply is a JSON
 * object, except where the table says bytes. A zero byte follows it either way,
 * and its length goes to reply_size unless that is NULL.
 *
 *   method        request                                   reply
 *   remember      NOTE                                      RECEIPT, once it is on disk
 *   remember_all  notes: [NOTE]                             receipts: [RECEIPT or FAILURE]
 *   recall        text, MEDIA, FILTER, time, asker, top,    hits: [MEMORY + score, count, passage, explain,
 *                 min_score, as_of, mode, exact,            before, after], scope, warning, total_ms
 *                 passages, around, explain
 *   ask           text, MEDIA, FILTER, time, asker, as_of   answer (or null), ids, overheard, passed,
 *                                                           heard, scope, warning, total_ms
 *   context       text or digest, FILTER, budget, compact,  text (the block, or ""), tokens, ids, scope,
 *                 known_ids, known_session, known_since,    warning, total_ms
 *                 time, asker, min_score, as_of
 *   process       NOTE, retention, include_embedding,       the packet of docs/loop.md, transcript, warning
 *                 unfiltered (audio is whole utterances)
 *   flush, reset  scope                                     {}
 *   embed         text, MEDIA                               embedding, modality, transcript, tokens, encode_ms
 *   embed_all     inputs: [{text, file}]                    embeddings: [as for embed, or FAILURE]
 *   get           ids, FILTER                               memories: [MEMORY]
 *   original      id, FILTER                                bytes: the picture or recording
 *   list          cursor, limit, FILTER                     memories: [MEMORY], next (a cursor, if there are more)
 *   timeline      id, around (5), FILTER                    memories: [MEMORY]
 *   history       id, FILTER                                memories: [MEMORY], edges: [EDGE]
 *   corrections   ids, FILTER                               as history, but one step from each, and any partly_outdated IDs
 *   links         id, FILTER                                links: [{from, to, kind}]
 *   facets        FILTER                                    scope, source, speaker, session, kind, tag: [{value, count}]
 *   topics        limit, FILTER                             topics: [{name, kind, scope, aliases, memories}], warning
 *   topic         name, limit, FILTER                       pages: [{name, kind, scope, more,
 *                                                           lines: [{id, time, text, outdated}]}]
 *   graph         name, limit, FILTER                       nodes: [{name, kind, scope, ids, neighbours}]
 *   aliases       FILTER                                    aliases: [{id, scope, name, other}]
 *   add_alias     name, other, scope                        id, scope, name, other
 *   remove_alias  name, other (else all of name's), scope   as forget
 *   stats         FILTER                                    memories, superseded, unrevised, pending, scopes,
 *                                                           text_bytes, earliest, latest, file_bytes, model
 *   feedback      ids, verdict ("useful", "wrong"), FILTER  ids, verdict
 *   forget        ids, FILTER                               ids, restored, copies
 *   forget_all    FILTER (not an empty one)                 ids, restored, copies
 *   unlink        old, new, FILTER                          old, new, undone
 *   consolidate   scope, deadline_ms                        done, stages, edges: [EDGE], warning, total_ms
 *   export        FILTER                                    bytes: JSON Lines
 *   import        (the data are an export)                  added, known, forgotten, refused, failures: [{line, error}]
 *   check         repair                                    ok, problems: [string]
 *   reindex       model                                     as for stats
 *   prepare       modality ("text", "image", "audio")       {}, once its models are downloaded and loaded
 *
 *   NOTE     text, MEDIA, key, scope, time, source, speaker, session, kind, tags, meta,
 *            replaces (an id), overheard, no_revise, captured, occurrence, undated
 *   FILTER   scope, inherit, kind, source, speaker, session, modality, tags, since, until, path, meta
 *   MEMORY   id, uid, key, scope, time, source, speaker, session, kind, tags, meta, modality, text,
 *            media, overheard, unit, natural, superseded_by
 *   RECEIPT  id, key, replayed, supersedes, superseded_by, private, forgotten, warning
 *   EDGE     old, new, origin, confidence, undone
 *   FAILURE  error, kind
 *
 * Replies leave out most fields that are empty. Times are RFC 3339, with an offset.
 * A scope is a path, or a list of segments as for cortext_scope. It is "personal"
 * by default, but stats, consolidate and export then cover the whole store.
 *
 * MEDIA, a picture or a recording, is optional, and one of these:
 *
 *   file: path                           a file in any format of docs/formats.md
 *   the data alone                       the content of such a file
 *   pixels: {width, height, channels}    the data are rows from the top, of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel
 *   samples: {rate, channels, encoding}  the data are interleaved PCM; by default 16000, 1 and "f32le"
 *                                        ("s16le", "s24le", "s32le", "u8" and "f64le" work too)
 */
CORTEXT_API char *cortext_call(cortext_handle h, const char *method, const char *request, const void *data, size_t size,
                               size_t *reply_size);

/* Is cortext_call, but gives up soon after another thread or a signal handler sets *stop to other
 * than 0. It or its remaining items then fail with the kind "failed". What it had committed stays. */
CORTEXT_API char *cortext_call_until(cortext_handle h, const char *method, const char *request, const void *data,
                                     size_t size, size_t *reply_size, const volatile int *stop);

/* Returns the path of the scope with the given segments, a JSON list of strings
 * and whole numbers: ["users", "a/b"] gives users/a%2Fb. Different segments never
 * give the same path, so one may come from anybody. An empty one is an error. */
CORTEXT_API char *cortext_scope(const char *segments);

/* Frees a reply. NULL is fine. */
CORTEXT_API void cortext_string_free(char *reply);

/* Returns the calling thread's error, or NULL. It lasts until that thread's next call. */
CORTEXT_API const char *cortext_last_error(void);

/*
 * Returns the kind of that error, or NULL:
 *
 *   invalid      the input was refused, and nothing was changed
 *   not_found    no such memory or edge is in the scope
 *   closed       the handle was freed
 *   other_model  the store was made with another model
 *   wrong_key    the key is missing or wrong, or was given for a plain store
 *   unavailable  the database server cannot be reached; a write that was under way may have happened
 *   no_model     the picture or speech model could not be had
 *   damaged      the file does not hold what was written to it
 *   not_erased   the memories are forgotten, but their bytes stay in the file until the next write
 *   forked       the process was forked after the library was loaded
 *   failed       anything else, such as a full disk
 */
CORTEXT_API const char *cortext_last_error_kind(void);

/* Returns the CORTEXT_VERSION of the library. */
CORTEXT_API const char *cortext_version(void);

/*
 * The interface of Cortext 1.x. It works in the scope "personal", with a handle
 * from either part. docs/migrating.md lists what differs from 1.x.
 *
 * A status is 0 for success, 1 for a NULL argument or bad media, and otherwise 2.
 */

/* Settings. Those marked "unused" are accepted and change nothing. */
typedef struct cortext_config {
    size_t struct_size;
    double focus, sensitivity, stability; /* from 0 to 1 */
    int affect_interrupt;                 /* unused */
    int affect_retrieval;                 /* unused */
    int reinforcement_enabled;            /* unused */
    int procedural_enabled;               /* unused */
    int sequential_edges_enabled;         /* unused */
    int signal_filter_audio_enabled;      /* drop silence before any model runs */
    int signal_filter_image_enabled;      /* likewise a scene that has not changed */
    int signal_filter_text_enabled;       /* unused */
} cortext_config;

/* Sets the defaults: 0.5 for the knobs, and 1 for the rest but the last. If
 * struct_size is from 8 to 64 already, it writes no more than that many bytes. */
CORTEXT_API void cortext_config_init(cortext_config *config);

typedef enum cortext_retention {
    CORTEXT_RETENTION_NATURAL = 0,  /* stored, unless it is silence, filler or a repetition */
    CORTEXT_RETENTION_DURABLE = 1,  /* stored whatever it is; closes its unit */
    CORTEXT_RETENTION_BOUNDARY = 2, /* natural, and closes its unit */
    CORTEXT_RETENTION_EPHEMERAL = 3 /* only retrieves */
} cortext_retention;

typedef struct cortext_process_json_options {
    size_t struct_size;
    int include_embedding;
    int retention; /* read only if struct_size covers the whole struct */
    int reserved;
} cortext_process_json_options;

/* Sets the defaults: with the embedding, and natural. Set struct_size first, or
 * it takes the struct for the older one that ends after include_embedding. */
CORTEXT_API void cortext_process_json_options_init(cortext_process_json_options *options);

/* An original to keep in place of the input. With NULL, or a size of 0, none is kept. */
typedef struct cortext_media {
    const uint8_t *data;
    size_t size;
    const char *mimetype;
} cortext_media;

/*
 * A place of the host's for the originals of pictures and recordings. All of the
 * callbacks are required, and get the user pointer first. One that fails returns
 * other than 0, and may point *error at a message that stays the host's. An id is
 * the 32 bytes of a SHA-256. They are called one at a time, from any thread, and
 * must not call the library.
 */
typedef int (*cortext_object_begin_fn)(void *user, void *parent, void **tx, const char **error);
typedef int (*cortext_object_put_fn)(void *user, void *tx, const uint8_t *id, size_t id_size, const uint8_t *data,
                                     size_t size, const char **error);
typedef int (*cortext_object_get_fn)(void *user, void *tx, const uint8_t *id, size_t id_size, const uint8_t **data,
                                     size_t *size, const char **error);
typedef int (*cortext_object_exists_fn)(void *user, void *tx, const uint8_t *id, size_t id_size, int *exists,
                                        const char **error);
typedef int (*cortext_object_delete_fn)(void *user, void *tx, const uint8_t *id, size_t id_size, int *deleted,
                                        const char **error);
typedef int (*cortext_object_transaction_fn)(void *user, void *tx, const char **error);
typedef void (*cortext_object_release_transaction_fn)(void *user, void *tx);
typedef void (*cortext_object_release_blob_fn)(void *user, const uint8_t *data, size_t size);

typedef struct cortext_object_callbacks {
    size_t struct_size;
    cortext_object_begin_fn begin;
    cortext_object_put_fn put;
    cortext_object_get_fn get; /* sets *data to NULL if there is no such object */
    cortext_object_exists_fn exists;
    cortext_object_delete_fn delete_object;
    cortext_object_transaction_fn commit; /* what was put must be durable when it returns */
    cortext_object_transaction_fn rollback;
    cortext_object_release_transaction_fn release_transaction;
    cortext_object_release_blob_fn release_blob; /* for what get gave */
} cortext_object_callbacks;

/* These open a store, as cortext_open does. The path is required, and a NULL config means the defaults. */
CORTEXT_API cortext_handle cortext_create(double focus, double sensitivity, double stability, const char *path);
CORTEXT_API cortext_handle cortext_create_with_config(const cortext_config *config, const char *path);
CORTEXT_API cortext_handle cortext_create_with_config_and_object_callbacks(const cortext_config *config, const char *path,
                                                                           const cortext_object_callbacks *objects,
                                                                           void *user);

/*
 * These pass a signal from a source through the control loop. Audio is 16 kHz
 * mono, and pixels are rows from the top, of RGB or RGBA. Those with options are
 * natural unless the options say otherwise, and the others are durable. Those
 * named json return the context packet.
 *
 * Natural audio in chunks of up to 2 s is gathered for each source, and passed on
 * when an utterance ends, or at a durable or boundary signal of that source,
 * cortext_flush or cortext_free. Longer audio is passed on at once.
 */
CORTEXT_API int cortext_process_text(cortext_handle h, const char *text, const char *source);
CORTEXT_API int cortext_process_text_with_media(cortext_handle h, const char *text, const char *source,
                                                const cortext_media *media);
CORTEXT_API char *cortext_process_text_json(cortext_handle h, const char *text, const char *source);
CORTEXT_API char *cortext_process_text_json_with_options(cortext_handle h, const char *text, const char *source,
                                                         const cortext_process_json_options *options);
CORTEXT_API char *cortext_process_text_with_media_json(cortext_handle h, const char *text, const char *source,
                                                       const cortext_media *media);
CORTEXT_API char *cortext_process_text_with_media_json_with_options(cortext_handle h, const char *text,
                                                                    const char *source, const cortext_media *media,
                                                                    const cortext_process_json_options *options);

CORTEXT_API int cortext_process_audio(cortext_handle h, const float *samples, size_t count, const char *source);
CORTEXT_API int cortext_process_audio_with_media(cortext_handle h, const float *samples, size_t count,
                                                 const char *source, const cortext_media *media);
CORTEXT_API char *cortext_process_audio_json(cortext_handle h, const float *samples, size_t count, const char *source);
CORTEXT_API char *cortext_process_audio_json_with_options(cortext_handle h, const float *samples, size_t count,
                                                          const char *source,
                                                          const cortext_process_json_options *options);
CORTEXT_API char *cortext_process_audio_with_media_json(cortext_handle h, const float *samples, size_t count,
                                                        const char *source, const cortext_media *media);
CORTEXT_API char *cortext_process_audio_with_media_json_with_options(cortext_handle h, const float *samples,
                                                                     size_t count, const char *source,
                                                                     const cortext_media *media,
                                                                     const cortext_process_json_options *options);

CORTEXT_API int cortext_process_image(cortext_handle h, const uint8_t *pixels, int width, int height, int channels,
                                      const char *source);
CORTEXT_API int cortext_process_image_with_media(cortext_handle h, const uint8_t *pixels, int width, int height,
                                                 int channels, const char *source, const cortext_media *media);
CORTEXT_API char *cortext_process_image_json(cortext_handle h, const uint8_t *pixels, int width, int height,
                                             int channels, const char *source);
CORTEXT_API char *cortext_process_image_json_with_options(cortext_handle h, const uint8_t *pixels, int width, int height,
                                                          int channels, const char *source,
                                                          const cortext_process_json_options *options);
CORTEXT_API char *cortext_process_image_with_media_json(cortext_handle h, const uint8_t *pixels, int width, int height,
                                                        int channels, const char *source, const cortext_media *media);
CORTEXT_API char *cortext_process_image_with_media_json_with_options(cortext_handle h, const uint8_t *pixels, int width,
                                                                     int height, int channels, const char *source,
                                                                     const cortext_media *media,
                                                                     const cortext_process_json_options *options);

/* These return {"embedding": [...], "dimension": n}, and store nothing. */
CORTEXT_API char *cortext_embed_text_json(cortext_handle h, const char *text);
CORTEXT_API char *cortext_embed_audio_json(cortext_handle h, const float *samples, size_t count);
CORTEXT_API char *cortext_embed_image_json(cortext_handle h, const uint8_t *pixels, int width, int height, int channels);

/* These do the work that writes leave for later. The second returns a packet, with the report under "consolidation". */
CORTEXT_API int cortext_consolidate(cortext_handle h);
CORTEXT_API char *cortext_consolidate_json(cortext_handle h);

/* Passes on the audio that is being gathered, and closes the open units. */
CORTEXT_API int cortext_flush(cortext_handle h);

/* Is cortext_flush, and also empties working memory and undoes what the loop has adapted to. It removes no memory. */
CORTEXT_API int cortext_reset(cortext_handle h);

/*
 * In 1.x a host could run the engine's SQL itself. Cortext now needs SQLite's own
 * file, so the two constructors below always fail. The types remain, so that
 * programs compile.
 */
typedef enum cortext_db_value_type {
    CORTEXT_DB_VALUE_NULL = 0,
    CORTEXT_DB_VALUE_INT64 = 1,
    CORTEXT_DB_VALUE_DOUBLE = 2,
    CORTEXT_DB_VALUE_TEXT = 3,
    CORTEXT_DB_VALUE_BLOB = 4
} cortext_db_value_type;

typedef struct cortext_db_value {
    int type;
    int64_t int64_value;
    double double_value;
    const char *text_value;
    const uint8_t *blob_data;
    size_t blob_size;
} cortext_db_value;

typedef struct cortext_db_cell {
    const char *column_name;
    cortext_db_value value;
} cortext_db_cell;

typedef struct cortext_db_row {
    const cortext_db_cell *cells;
    size_t cell_count;
} cortext_db_row;

typedef struct cortext_db_result {
    const cortext_db_row *rows;
    size_t row_count;
} cortext_db_result;

typedef struct cortext_db_callbacks {
    size_t struct_size;
    int (*execute)(void *user, void *tx, const char *sql, const cortext_db_value *params, size_t count,
                   cortext_db_result *result, const char **error);
    int (*begin)(void *user, void *parent, void **tx, const char **error);
    int (*commit)(void *user, void *tx, const char **error);
    int (*rollback)(void *user, void *tx, const char **error);
    void (*release_transaction)(void *user, void *tx);
    void (*release_result)(void *user, cortext_db_result *result);
} cortext_db_callbacks;

CORTEXT_API cortext_handle cortext_create_with_store_callbacks(const cortext_config *config,
                                                               const cortext_db_callbacks *db, void *user);
CORTEXT_API cortext_handle cortext_create_with_store_and_object_callbacks(const cortext_config *config,
                                                                          const cortext_db_callbacks *db, void *db_user,
                                                                          const cortext_object_callbacks *objects,
                                                                          void *objects_user);

#ifdef __cplusplus
}
#endif

#endif
