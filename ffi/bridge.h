/* What the library's C and Go halves share. C is the front: it answers a forked
 * child, fills in the structs of 1.x and keeps each thread's error. Go does the rest. */
#ifndef CORTEXT_BRIDGE_H
#define CORTEXT_BRIDGE_H

#include <stdbool.h>
#include <stdlib.h>

#ifdef _WIN32
#define CORTEXT_API __declspec(dllexport)
#endif
#include "cortext.h"

enum { status_ok, status_bad_argument, status_failed };

/* What a call into Go comes to. Its pointers are from malloc. */
typedef struct {
    int status;
    char *error; /* its kind, a zero byte and its message */
    char *reply;
    size_t size;
    uintptr_t handle;
} outcome;

/* A signal of 1.x, or an input to embed. */
typedef struct {
    enum { modality_text, modality_audio, modality_image } modality;
    const void *content;
    size_t samples;
    int width, height, channels;
    const char *source;
    bool replaced; /* media stand in for its own original, even if they are NULL */
    const cortext_media *media;
    int retention;
    bool packet, embedding;
} input;

/* enter says whether Go may be called, and leave sets the thread's error from what came of it. */
bool enter(void);
outcome leave(outcome o);
outcome refuse(int status, const char *kind, const char *message);

#define GO(call) (enter() ? leave(call) : refuse(status_failed, "forked", forked_message))
extern const char forked_message[];

/* Each of these is one transaction of a host's object store. It returns an error from malloc, or NULL. */
typedef struct {
    cortext_object_callbacks callbacks;
    void *user;
} object_store;

enum { object_id_size = 32 };
char *put_object(const object_store *s, const uint8_t *id, const uint8_t *data, size_t size);
char *get_object(const object_store *s, const uint8_t *id, uint8_t **copy, size_t *size);
char *delete_object(const object_store *s, const uint8_t *id);

#endif
