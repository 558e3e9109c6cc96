/* A host's object store. A transaction stays within one call from Go, and so on one thread. */
#include <string.h>

#include "bridge.h"

typedef struct {
    const object_store *store;
    void *tx;
    bool begun;
    const char *message; /* the host's, good until its next callback */
    char *error;
} transaction;

/* passed reports whether a callback succeeded, and otherwise keeps the first error. */
static bool passed(transaction *t, int status) {
    if (status != 0 && !t->error && !(t->error = strdup(t->message ? t->message : "it gave no reason"))) abort();
    t->message = NULL;
    return status == 0;
}

static transaction begin(const object_store *s) {
    transaction t = {.store = s};
    t.begun = passed(&t, s->callbacks.begin(s->user, NULL, &t.tx, &t.message));
    return t;
}

static char *end(transaction *t) {
    const object_store *s = t->store;
    if (!t->begun) return t->error;
    if (t->error || !passed(t, s->callbacks.commit(s->user, t->tx, &t->message))) s->callbacks.rollback(s->user, t->tx, &t->message);
    s->callbacks.release_transaction(s->user, t->tx);
    return t->error;
}

char *put_object(const object_store *s, const uint8_t *id, const uint8_t *data, size_t size) {
    transaction t = begin(s);
    if (t.begun) passed(&t, s->callbacks.put(s->user, t.tx, id, object_id_size, data, size, &t.message));
    return end(&t);
}

char *get_object(const object_store *s, const uint8_t *id, uint8_t **copy, size_t *size) {
    const uint8_t *data = NULL;
    transaction t = begin(s);
    if (t.begun && passed(&t, s->callbacks.get(s->user, t.tx, id, object_id_size, &data, size, &t.message))) {
        if (data && (*copy = malloc(*size + 1))) {
            memcpy(*copy, data, *size);
        } else {
            t.message = data ? "the object does not fit in memory" : "it has no such object";
            passed(&t, 1);
        }
        if (data) s->callbacks.release_blob(s->user, data, *size);
    }
    return end(&t);
}

char *delete_object(const object_store *s, const uint8_t *id) {
    int deleted;
    transaction t = begin(s);
    if (t.begun) passed(&t, s->callbacks.delete_object(s->user, t.tx, id, object_id_size, &deleted, &t.message));
    return end(&t);
}
