// A Node-API addon that runs the calls of cortext.h on threads of its own.
// Only native.ts calls it. It keeps nothing in statics that belongs to one
// thread's JavaScript, so any worker may load it.

#define _GNU_SOURCE // for dladdr and asprintf
#define NAPI_VERSION 8

#include <dlfcn.h>
#include <node_api.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cortext.h"

#define FUNCTIONS(F) F(open) F(free) F(call_until) F(scope) F(string_free) F(last_error) F(last_error_kind)

static struct {
#define DECLARE(name) __typeof__(cortext_##name) *name;
    FUNCTIONS(DECLARE)
    char *failure;
} library;

// Loads the library that lies beside the addon. If it were linked by name, any
// other libcortext in the process would stand in for it.
static void load(void) {
    Dl_info self;
    char *path;
    if (!dladdr(&library, &self) || asprintf(&path, "%.*s/%s", (int)(strrchr(self.dli_fname, '/') - self.dli_fname),
                                             self.dli_fname, LIBRARY) < 0) {
        library.failure = "cannot locate " LIBRARY;
        return;
    }
    // Neither may be unloaded when a worker ends: Go's threads go on, and these pointers are set once.
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NODELETE);
    void *loaded = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
#define RESOLVE(name) &&(library.name = dlsym(loaded, "cortext_" #name))
    if (!(loaded FUNCTIONS(RESOLVE))) library.failure = strdup(dlerror());
}

// A job is one call on its way to a thread and back.
typedef struct job {
    void (*run)(struct job *);
    napi_deferred promise;
    napi_ref arguments; // keeps the store, the data and the stop flag alive

    cortext_handle store;
    char *name, *json; // a path and options, or a method and a request
    void *data, *stop;
    size_t size;

    cortext_handle opened;
    char *reply, *kind, *message;
    size_t reply_size;
    bool raw; // the reply is wanted as a Buffer, which costs more than a string
} job;

static void run_open(job *j) { j->opened = library.open(j->name, j->json); }

static void run_close(job *j) { library.free(j->store); }

static void run_call(job *j) {
    j->reply = library.call_until(j->store, j->name, j->json, j->data, j->size, &j->reply_size, j->stop);
}

static void run_read(job *j) {
    j->raw = true;
    run_call(j);
}

// A thread runs one job at a time, for the JavaScript thread that made it. Those
// of libuv's pool take turns, so each call would start on a cold one.
typedef struct {
    pthread_t id;
    napi_threadsafe_function done; // keeps the event loop alive only while there is a job

    pthread_mutex_t lock; // of the rest
    pthread_cond_t changed;
    job *job;
    bool ending;
} thread;

// Returns a thread's next job, or NULL when it is to end.
static job *next_job(thread *t) {
    pthread_mutex_lock(&t->lock);
    while (!t->job && !t->ending) pthread_cond_wait(&t->changed, &t->lock);
    job *j = t->job;
    pthread_mutex_unlock(&t->lock);
    return j;
}

static void set_job(thread *t, job *j) {
    pthread_mutex_lock(&t->lock);
    t->job = j;
    pthread_mutex_unlock(&t->lock);
    pthread_cond_signal(&t->changed);
}

static void *work(void *argument) {
    thread *t = argument;
    for (job *j; (j = next_job(t));) {
        j->run(j);
        if (library.last_error_kind()) { // which is this thread's
            j->kind = strdup(library.last_error_kind());
            j->message = strdup(library.last_error());
        }
        set_job(t, NULL);
        napi_call_threadsafe_function(t->done, j, napi_tsfn_nonblocking); // its queue has no limit, and outlives t
    }
    return NULL;
}

// Stops a thread's job if that can be stopped, and waits for it. It runs as the
// JavaScript thread ends, before anything that the job refers to is freed.
static void end_thread(void *argument) {
    thread *t = argument;
    pthread_mutex_lock(&t->lock);
    t->ending = true;
    if (t->job && t->job->stop) __atomic_store_n((int *)t->job->stop, 1, __ATOMIC_SEQ_CST);
    pthread_mutex_unlock(&t->lock);
    pthread_cond_signal(&t->changed);
    pthread_join(t->id, NULL);
}

static void free_thread(napi_env env, void *t, void *hint) {
    (void)env, (void)hint;
    free(t);
}

// Closes a store that was dropped, or whose thread is ending. No job holds it by then.
static void finalize(napi_env env, void *store, void *hint) {
    (void)env, (void)hint;
    library.free(store);
}

static napi_value error_of(napi_env env, const char *kind, const char *message) {
    napi_value code = NULL, text = NULL, error = NULL;
    napi_create_string_utf8(env, kind, NAPI_AUTO_LENGTH, &code);
    napi_create_string_utf8(env, message, NAPI_AUTO_LENGTH, &text);
    napi_create_error(env, code, text, &error);
    return error;
}

static void discard(napi_env env, job *j) {
    if (env && j->arguments) napi_delete_reference(env, j->arguments);
    library.string_free(j->reply);
    free(j->name), free(j->json), free(j->kind), free(j->message), free(j);
}

// Settles the promise. In a worker that is being terminated, each step may fail, and at the last there is no env.
static void complete(napi_env env, napi_value function, void *context, void *data) {
    (void)function;
    job *j = data;
    if (!env) {
        library.free(j->opened);
        discard(env, j);
        return;
    }
    napi_unref_threadsafe_function(env, ((thread *)context)->done);

    napi_status status = napi_ok;
    napi_value value = NULL;
    if (j->opened) {
        status = napi_create_external(env, j->opened, finalize, NULL, &value);
        if (status != napi_ok) library.free(j->opened);
    } else if (j->reply) {
        status = j->raw ? napi_create_buffer_copy(env, j->reply_size, j->reply, NULL, &value)
                        : napi_create_string_utf8(env, j->reply, j->reply_size, &value);
    } else {
        napi_get_undefined(env, &value);
    }

    if (status != napi_ok) {
        napi_get_and_clear_last_exception(env, &value);
        napi_reject_deferred(env, j->promise, error_of(env, "failed", "the reply is too large for Node.js"));
    } else if (j->kind) {
        napi_reject_deferred(env, j->promise, error_of(env, j->kind, j->message));
    } else {
        napi_resolve_deferred(env, j->promise, value);
    }
    discard(env, j);
}

// Returns a copy of a string, or NULL for any other value.
static char *string_of(napi_env env, napi_value value) {
    size_t size;
    if (napi_get_value_string_utf8(env, value, NULL, 0, &size) != napi_ok) return NULL;
    char *text = malloc(size + 1);
    if (text) napi_get_value_string_utf8(env, value, text, size + 1, NULL);
    return text;
}

// Returns a new thread, which lasts as long as the calling one.
static napi_value new_thread(napi_env env, napi_callback_info info) {
    (void)info;
    napi_value label, value;
    thread *t = malloc(sizeof *t);
    if (!t) napi_fatal_error("cortext", NAPI_AUTO_LENGTH, "out of memory", NAPI_AUTO_LENGTH);
    *t = (thread){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

    if (napi_create_external(env, t, NULL, NULL, &value) != napi_ok ||
        napi_create_string_latin1(env, "cortext", NAPI_AUTO_LENGTH, &label) != napi_ok ||
        napi_create_threadsafe_function(env, NULL, NULL, label, 0, 1, t, free_thread, t, complete, &t->done) != napi_ok) {
        free(t);
    } else if (pthread_create(&t->id, NULL, work, t) != 0) {
        napi_release_threadsafe_function(t->done, napi_tsfn_release);
    } else {
        napi_unref_threadsafe_function(env, t->done);
        napi_add_env_cleanup_hook(env, end_thread, t); // which runs before those that were added earlier
        return value;
    }
    napi_throw_error(env, "failed", "cannot start a thread");
    return NULL;
}

// Takes one list, [idle thread, store, name, json, data, stop], of which all but the first may be undefined.
// Returns a promise.
static napi_value start(napi_env env, napi_callback_info info) {
    enum { THREAD, STORE, NAME, JSON, DATA, STOP, COUNT };
    napi_value list, item[COUNT] = {0}, promise;
    size_t one = 1;
    void *run, *t;
    job *j = calloc(1, sizeof *j);
    if (!j) napi_fatal_error("cortext", NAPI_AUTO_LENGTH, "out of memory", NAPI_AUTO_LENGTH);

    bool ok = napi_get_cb_info(env, info, &one, &list, NULL, &run) == napi_ok;
    for (int i = 0; ok && i < COUNT; i++) ok = napi_get_element(env, list, i, &item[i]) == napi_ok;
    if (ok) {
        j->run = run;
        j->name = string_of(env, item[NAME]);
        j->json = string_of(env, item[JSON]);
        napi_get_value_external(env, item[STORE], &j->store);
        napi_get_typedarray_info(env, item[STOP], NULL, NULL, &j->stop, NULL, NULL);
        if (napi_get_typedarray_info(env, item[DATA], NULL, &j->size, &j->data, NULL, NULL) == napi_ok && !j->size) {
            j->data = ""; // empty, which is not the same as none
        }
    }
    if (ok && napi_get_value_external(env, item[THREAD], &t) == napi_ok &&
        napi_create_reference(env, list, 1, &j->arguments) == napi_ok &&
        napi_create_promise(env, &j->promise, &promise) == napi_ok) {
        napi_ref_threadsafe_function(env, ((thread *)t)->done);
        set_job(t, j);
        return promise;
    }
    discard(env, j);
    napi_throw_error(env, "failed", "cannot start the call");
    return NULL;
}

// Takes the JSON list of a scope's segments, and returns its path.
static napi_value scope(napi_env env, napi_callback_info info) {
    napi_value value = NULL;
    size_t one = 1;
    napi_get_cb_info(env, info, &one, &value, NULL, NULL);
    char *segments = string_of(env, value), *path = library.scope(segments);
    if (path) {
        napi_create_string_utf8(env, path, NAPI_AUTO_LENGTH, &value);
    } else {
        napi_throw_error(env, library.last_error_kind(), library.last_error());
    }
    library.string_free(path);
    free(segments);
    return value;
}

NAPI_MODULE_INIT() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (library.failure) {
        napi_throw_error(env, "failed", library.failure);
        return NULL;
    }
    const napi_property_descriptor functions[] = {
        {.utf8name = "thread", .method = new_thread},
        {.utf8name = "open", .method = start, .data = run_open},
        {.utf8name = "call", .method = start, .data = run_call},
        {.utf8name = "read", .method = start, .data = run_read},
        {.utf8name = "close", .method = start, .data = run_close},
        {.utf8name = "scope", .method = scope},
    };
    napi_define_properties(env, exports, sizeof functions / sizeof *functions, functions);
    return exports;
}
