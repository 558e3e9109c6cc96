/* What the test programs share. A check that fails ends the program. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

#ifdef CORTEXT_H
/* has frees a reply, and reports whether it held a part. */
static inline bool has(char *reply, const char *part) {
    bool found = reply && strstr(reply, part) && !cortext_last_error() && !cortext_last_error_kind();
    if (!found) printf("no %s in %.2000s\n", part, reply ? reply : cortext_last_error());
    cortext_string_free(reply);
    return found;
}

/* failed reports whether the thread's error has a kind, and a part in its message. */
static inline bool failed(const char *kind, const char *part) {
    const char *message = cortext_last_error();
    bool found = message && strstr(message, part) && strcmp(cortext_last_error_kind(), kind) == 0;
    if (!found) printf("the error is %s: %s\n", message ? cortext_last_error_kind() : "none", message ? message : "");
    return found;
}

static inline char *call(cortext_handle h, const char *method, const char *request) {
    return cortext_call(h, method, request, NULL, 0, NULL);
}
#endif

#define JSON(...) #__VA_ARGS__
