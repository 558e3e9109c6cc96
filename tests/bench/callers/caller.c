/* Times calls through the C library, for tests/bench/doors.py, which describes what it reads and writes. */
#include <cortext.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * now.tv_sec + now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
    cortext_handle h = cortext_open(argc == 2 ? argv[1] : "", NULL);
    static char line[1 << 16];
    while (!cortext_last_error() && fgets(line, sizeof line, stdin)) {
        char *request = strchr(line, ' ');
        if (!request) {
            fflush(stdout);
            continue;
        }
        *request++ = '\0';
        double start = milliseconds();
        cortext_string_free(cortext_call(h, line, request, NULL, 0, NULL));
        if (!cortext_last_error()) printf("%f\n", milliseconds() - start);
    }
    if (!cortext_last_error()) return 0;
    fprintf(stderr, "%s\n", cortext_last_error());
    return 1;
}
