/* The library leaves its host's signals and forks in working order. */
#include <cortext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

static void *library;
#define LOADED(function) ((__typeof__(&function))dlsym(library, #function))

static cortext_handle h;

static bool recalls(void) {
    char *reply = LOADED(cortext_call)(h, "recall", JSON({"text": "allergies"}), NULL, 0, NULL);
    bool found = reply && strstr(reply, "bees");
    LOADED(cortext_string_free)(reply);
    return found;
}

static volatile sig_atomic_t caught, urgent;
static sigjmp_buf faulted;

/* count needs more stack than a goroutine has to spare. */
static void count(int number) {
    volatile char room[8 << 10];
    for (size_t i = 0; i < sizeof room; i++) room[i] = (char)number;
    caught++;
}

static void note_urgent(int number) { urgent = number; }

static void escape(int number) { siglongjmp(faulted, number); }

static void earlier_handlers_still_run(void) {
    CHECK(raise(SIGINT) == 0 && caught == 1);
    CHECK(raise(SIGURG) == 0 && urgent == SIGURG);
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sigsetjmp(faulted, 1) == 0) {
        *page = 1;
        CHECK(!"the write faults");
    }
}

static void later_handlers_may_interrupt_calls(void) {
    signal(SIGALRM, count);
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL) == 0);
    while (caught < 3000) CHECK(recalls());
    CHECK(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL) == 0);
}

/* If a thread of the library took the signal, it would end the process. */
static void a_blocked_signal_waits(void) {
    sigset_t term;
    int number;
    sigemptyset(&term);
    sigaddset(&term, SIGTERM);
    CHECK(pthread_sigmask(SIG_BLOCK, &term, NULL) == 0 && kill(getpid(), SIGTERM) == 0);
    CHECK(recalls() && sigwait(&term, &number) == 0);
}

static void a_child_is_refused(void) {
    pid_t child = fork();
    if (child == 0) {
        CHECK(!recalls() && strcmp(LOADED(cortext_last_error_kind)(), "forked") == 0);
        CHECK(!LOADED(cortext_open)(":memory:", NULL) && LOADED(cortext_flush)(h) == 2);
        LOADED(cortext_free)(h);
        exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    CHECK(recalls());
}

int main(int argc, char **argv) {
    signal(SIGINT, count);
    signal(SIGSEGV, escape);
    signal(SIGURG, note_urgent);
    CHECK(argc == 2 && (library = dlopen(argv[1], RTLD_NOW)));
    h = LOADED(cortext_open)(":memory:", NULL);
    CHECK(LOADED(cortext_process_text)(h, "Bailey is allergic to bees.", "a") == 0);

    earlier_handlers_still_run();
    later_handlers_may_interrupt_calls();
    a_blocked_signal_waits();
    a_child_is_refused();
    LOADED(cortext_free)(h);
    CHECK(dlclose(library) == 0);
}
