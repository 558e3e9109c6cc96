/* 100,000 calls leave the C heap, the resident size and the open files where they were. */
#include <cortext.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "check.h"

static void *fail_and_exit(void *unused) {
    CHECK(!call(NULL, "stats", NULL));
    return unused;
}

/* hundred makes a hundred calls. */
static void hundred(cortext_handle h) {
    const cortext_process_json_options ephemeral = {sizeof ephemeral, 1, CORTEXT_RETENTION_EPHEMERAL, 0};
    CHECK(has(call(h, "recall", JSON({"text": "allergies"})), "bees"));
    CHECK(has(cortext_process_text_json_with_options(h, "allergies?", "a", &ephemeral), "bees"));
    CHECK(has(cortext_embed_text_json(h, "bees"), "dimension"));
    for (int i = 0; i < 23; i++) {
        CHECK(has(call(h, "get", JSON({"ids": [1]})), "bees"));
        CHECK(has(cortext_scope(JSON(["users", 1])), "users/1"));
        CHECK(!call(h, "get", JSON({"ids": [2]})));
        CHECK(!cortext_call(h, "remember", NULL, "no picture", 10, NULL));
    }
    CHECK(!cortext_create_with_store_callbacks(NULL, NULL, NULL));
    cortext_handle other = cortext_open("leaks.db", NULL);
    CHECK(has(call(other, "stats", NULL), "memories"));
    cortext_free(other);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fail_and_exit, NULL) == 0 && pthread_join(thread, NULL) == 0);
}

typedef struct {
    long heap, resident, first_free_file;
} usage;

static usage after(cortext_handle h, int calls) {
    for (int i = 0; i < calls; i += 100) hundred(h);
    usage u = {.heap = (long)mallinfo2().uordblks};
    FILE *status = fopen("/proc/self/statm", "r");
    CHECK(status && fscanf(status, "%*d %ld", &u.resident) == 1);
    u.resident *= sysconf(_SC_PAGESIZE);
    u.first_free_file = fileno(status);
    fclose(status);
    return u;
}

int main(void) {
    cortext_handle h = cortext_open(":memory:", NULL);
    CHECK(cortext_process_text(h, "Bailey is allergic to bees.", "a") == 0);
    usage warm = after(h, 20000), end = after(h, 100000);
    printf("the C heap grew by %ld bytes, and the resident size by %ld\n", end.heap - warm.heap, end.resident - warm.resident);
    CHECK(end.heap - warm.heap < 16 << 10); /* less than the smallest block for each hundred */
    CHECK(end.resident - warm.resident < 4 << 20);
    CHECK(end.first_free_file == warm.first_free_file);
    cortext_free(h);
}
