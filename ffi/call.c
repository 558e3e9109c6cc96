/* The first part of cortext.h. */
#include "_cgo_export.h"

cortext_handle cortext_open(const char *path, const char *options) {
    return (cortext_handle)GO(goOpen((char *)path, (char *)options)).handle;
}

void cortext_free(cortext_handle h) {
    if (h) {
        GO(goFree((uintptr_t)h));
    } else {
        leave((outcome){0});
    }
}

char *cortext_call(cortext_handle h, const char *method, const char *request, const void *data, size_t size,
                   size_t *reply_size) {
    return cortext_call_until(h, method, request, data, size, reply_size, NULL);
}

char *cortext_call_until(cortext_handle h, const char *method, const char *request, const void *data, size_t size,
                         size_t *reply_size, const volatile int *stop) {
    outcome o = GO(goCall((uintptr_t)h, (char *)method, (char *)request, (void *)data, size, (int *)stop));
    if (reply_size) *reply_size = o.size;
    return o.reply;
}

char *cortext_scope(const char *segments) { return GO(goScope((char *)segments)).reply; }

void cortext_string_free(char *reply) { free(reply); }

const char *cortext_version(void) { return CORTEXT_VERSION; }
