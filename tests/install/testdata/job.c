/* Remembers each argument but the last, which it asks. None may need escaping in JSON. */
#include <cortext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *must(void *result) {
    if (result) return result;
    fprintf(stderr, "%s\n", cortext_last_error());
    exit(1);
}

static char *call(cortext_handle h, const char *method, const char *text, const char *more) {
    char request[256];
    snprintf(request, sizeof request, "{\"text\": \"%s\"%s}", text, more);
    return must(cortext_call(h, method, request, NULL, 0, NULL));
}

int main(int argc, char **argv) {
    puts(cortext_version());
    cortext_handle h = must(cortext_open(":memory:", NULL));
    for (int i = 1; i < argc - 1; i++) cortext_string_free(call(h, "remember", argv[i], ""));

    static const char id[] = "{\"id\":", successor[] = "\"superseded_by\":";
    char *reply = call(h, "recall", argv[argc - 1], ", \"top\": 2");
    for (char *hit = strstr(reply, id), *next; hit; hit = next) {
        next = strstr(hit + 1, id);
        char *by = strstr(hit, successor);
        printf("%d superseded by %d\n", atoi(hit + strlen(id)), by && (!next || by < next) ? atoi(by + strlen(successor)) : 0);
    }
    cortext_string_free(reply);
    cortext_free(h);
    return 0;
}
