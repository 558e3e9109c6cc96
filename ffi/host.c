/* Living in another program's process: its forks, its signals and its threads' errors. */
#include <stdio.h>
#include <string.h>

#include "bridge.h"

static bool forked;
const char forked_message[] = "this process was forked after the Cortext library was loaded, and so lacks its threads: "
                              "load it, and open stores, only after forking";

#ifndef _WIN32
#include <pthread.h>
#include <signal.h>

/* A key, and no _Thread_local: Go's use of thread-local storage puts all of a
 * library's in the little room that dlopen has to spare. */
static pthread_key_t error_key;

__attribute__((constructor)) static void make_error_key(void) { pthread_key_create(&error_key, free); }
static char *thread_error(void) { return pthread_getspecific(error_key); }
static void set_thread_error(char *error) { pthread_setspecific(error_key, error); }

static sigset_t loader_mask;

static void note_fork(void) { forked = true; }

/* Go takes SIGURG, to preempt its goroutines, and passes none on. A host that is
 * written in Go needs it for the same, and without it hangs in a collection. */
static struct sigaction host_urgent, go_urgent;

static bool is_handler(const struct sigaction *a) { return a->sa_handler != SIG_DFL && a->sa_handler != SIG_IGN; }

static void share_urgent(int number, siginfo_t *info, void *context) {
    go_urgent.sa_sigaction(number, info, context);
    if (host_urgent.sa_flags & SA_SIGINFO) {
        host_urgent.sa_sigaction(number, info, context);
    } else {
        host_urgent.sa_handler(number);
    }
}

/* Go's threads inherit the signal mask of the thread that loads the library. With
 * all blocked, they take no signal that the host handles or waits for. Go's own
 * constructor has no priority and is linked first, so it runs between these two. */
__attribute__((constructor(101))) static void before_go(void) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &loader_mask);
    sigaction(SIGURG, NULL, &host_urgent);
    pthread_atfork(NULL, NULL, note_fork);
}

__attribute__((constructor)) static void after_go(void) {
    sigaction(SIGURG, NULL, &go_urgent);
    if (is_handler(&host_urgent) && go_urgent.sa_sigaction != host_urgent.sa_sigaction) {
        struct sigaction shared = go_urgent;
        shared.sa_sigaction = share_urgent;
        sigaction(SIGURG, &shared, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &loader_mask, NULL);
}

/* A handler that interrupts Go would overrun a goroutine's small stack, unless it
 * runs on the signal stack. Go sees to that only for those that precede it. */
static void move_handlers_to_signal_stack(void) {
    for (int number = 1; number < NSIG; number++) {
        struct sigaction a;
        if (sigaction(number, NULL, &a) == 0 && is_handler(&a) && !(a.sa_flags & SA_ONSTACK)) {
            a.sa_flags |= SA_ONSTACK;
            sigaction(number, &a, NULL);
        }
    }
}
#else
#include <windows.h>

static DWORD error_key;

__attribute__((constructor)) static void make_error_key(void) { error_key = FlsAlloc(free); }
static char *thread_error(void) { return FlsGetValue(error_key); }
static void set_thread_error(char *error) { FlsSetValue(error_key, error); }

static void move_handlers_to_signal_stack(void) {}
#endif

bool enter(void) {
    if (!forked) move_handlers_to_signal_stack();
    return !forked;
}

outcome leave(outcome o) {
    free(thread_error());
    set_thread_error(o.error);
    return o;
}

outcome refuse(int status, const char *kind, const char *message) {
    size_t size = strlen(kind) + strlen(message) + 2;
    char *error = malloc(size);
    if (error) snprintf(error, size, "%s%c%s", kind, 0, message);
    return leave((outcome){.status = status, .error = error});
}

const char *cortext_last_error_kind(void) { return thread_error(); }

const char *cortext_last_error(void) {
    const char *kind = cortext_last_error_kind();
    return kind ? kind + strlen(kind) + 1 : NULL;
}
