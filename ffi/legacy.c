/* The second part of cortext.h: the interface of 1.x. */
#include <string.h>

#include "_cgo_export.h"

static const cortext_config default_config = {sizeof default_config, 0.5, 0.5, 0.5, 1, 1, 1, 1, 1, 1, 1, 0};

void cortext_config_init(cortext_config *config) {
    if (!config) return;
    cortext_config filled = default_config;
    if (config->struct_size >= sizeof(size_t) && config->struct_size < sizeof filled) filled.struct_size = config->struct_size;
    memcpy(config, &filled, filled.struct_size);
}

/* The options of the first releases ended after include_embedding. */
static const size_t short_options = offsetof(cortext_process_json_options, retention);

void cortext_process_json_options_init(cortext_process_json_options *options) {
    if (!options) return;
    if (options->struct_size == sizeof *options) {
        options->retention = CORTEXT_RETENTION_NATURAL;
        options->reserved = 0;
    } else {
        options->struct_size = short_options;
    }
    options->include_embedding = 1;
}

/* create gives the fields beyond a config's size their defaults. One with no size ends before the filters. */
static cortext_handle create(const cortext_config *given, const char *path, object_store *objects) {
    cortext_config config = default_config;
    if (given) {
        size_t size = given->struct_size ? given->struct_size : offsetof(cortext_config, signal_filter_audio_enabled);
        memcpy(&config, given, size < sizeof config ? size : sizeof config);
    }
    return (cortext_handle)GO(goCreate(&config, (char *)path, objects)).handle;
}

cortext_handle cortext_create(double focus, double sensitivity, double stability, const char *path) {
    cortext_config config = default_config;
    config.focus = focus;
    config.sensitivity = sensitivity;
    config.stability = stability;
    return create(&config, path, NULL);
}

cortext_handle cortext_create_with_config(const cortext_config *config, const char *path) { return create(config, path, NULL); }

cortext_handle cortext_create_with_config_and_object_callbacks(const cortext_config *config, const char *path,
                                                               const cortext_object_callbacks *c, void *user) {
    if (!c || c->struct_size < sizeof *c || !c->begin || !c->put || !c->get || !c->exists || !c->delete_object ||
        !c->commit || !c->rollback || !c->release_transaction || !c->release_blob) {
        refuse(status_bad_argument, "invalid", "the object callbacks need their struct_size and all nine functions");
        return NULL;
    }
    return create(config, path, &(object_store){*c, user});
}

cortext_handle cortext_create_with_store_callbacks(const cortext_config *config, const cortext_db_callbacks *db, void *user) {
    (void)config, (void)db, (void)user;
    refuse(status_failed, "invalid",
           "database callbacks are not supported: Cortext now keeps its store in a SQLite file of its own, "
           "so give cortext_create_with_config a path, or \":memory:\"");
    return NULL;
}

cortext_handle cortext_create_with_store_and_object_callbacks(const cortext_config *config, const cortext_db_callbacks *db,
                                                              void *db_user, const cortext_object_callbacks *objects,
                                                              void *objects_user) {
    (void)objects, (void)objects_user;
    return cortext_create_with_store_callbacks(config, db, db_user);
}

static input of_text(const char *text) { return (input){.modality = modality_text, .content = text}; }

static input of_audio(const float *samples, size_t count) {
    return (input){.modality = modality_audio, .content = samples, .samples = count};
}

static input of_image(const uint8_t *pixels, int width, int height, int channels) {
    return (input){.modality = modality_image, .content = pixels, .width = width, .height = height, .channels = channels};
}

static input keeping(input in, const cortext_media *media) {
    in.replaced = true;
    in.media = media;
    return in;
}

static int process(cortext_handle h, input in, const char *source) {
    in.source = source;
    in.retention = CORTEXT_RETENTION_DURABLE;
    return GO(goProcess((uintptr_t)h, &in)).status;
}

static const cortext_process_json_options durable = {sizeof durable, 1, CORTEXT_RETENTION_DURABLE, 0};

static char *process_json(cortext_handle h, input in, const char *source, const cortext_process_json_options *options) {
    size_t size = options ? options->struct_size : 0;
    in.source = source;
    in.packet = true;
    in.embedding = size < short_options || options->include_embedding;
    in.retention = size < sizeof *options ? CORTEXT_RETENTION_NATURAL : options->retention;
    return GO(goProcess((uintptr_t)h, &in)).reply;
}

static char *embed_json(cortext_handle h, input in) { return GO(goEmbed((uintptr_t)h, &in)).reply; }

/* MODALITY defines the seven functions of a modality, whose own parameters make the given input. */
#define MODALITY(name, in, ...)                                                                                          \
    int cortext_process_##name(cortext_handle h, __VA_ARGS__, const char *source) { return process(h, in, source); }     \
    int cortext_process_##name##_with_media(cortext_handle h, __VA_ARGS__, const char *source,                           \
                                            const cortext_media *media) {                                                \
        return process(h, keeping(in, media), source);                                                                   \
    }                                                                                                                    \
    char *cortext_process_##name##_json(cortext_handle h, __VA_ARGS__, const char *source) {                             \
        return process_json(h, in, source, &durable);                                                                    \
    }                                                                                                                    \
    char *cortext_process_##name##_json_with_options(cortext_handle h, __VA_ARGS__, const char *source,                  \
                                                     const cortext_process_json_options *options) {                      \
        return process_json(h, in, source, options);                                                                     \
    }                                                                                                                    \
    char *cortext_process_##name##_with_media_json(cortext_handle h, __VA_ARGS__, const char *source,                    \
                                                   const cortext_media *media) {                                         \
        return process_json(h, keeping(in, media), source, &durable);                                                    \
    }                                                                                                                    \
    char *cortext_process_##name##_with_media_json_with_options(cortext_handle h, __VA_ARGS__, const char *source,       \
                                                                const cortext_media *media,                              \
                                                                const cortext_process_json_options *options) {           \
        return process_json(h, keeping(in, media), source, options);                                                     \
    }                                                                                                                    \
    char *cortext_embed_##name##_json(cortext_handle h, __VA_ARGS__) { return embed_json(h, in); }

MODALITY(text, of_text(text), const char *text)
MODALITY(audio, of_audio(samples, count), const float *samples, size_t count)
MODALITY(image, of_image(pixels, width, height, channels), const uint8_t *pixels, int width, int height, int channels)

char *cortext_consolidate_json(cortext_handle h) { return GO(goConsolidate((uintptr_t)h, true)).reply; }

int cortext_consolidate(cortext_handle h) { return GO(goConsolidate((uintptr_t)h, false)).status; }

int cortext_flush(cortext_handle h) { return GO(goFlush((uintptr_t)h, false)).status; }

int cortext_reset(cortext_handle h) { return GO(goFlush((uintptr_t)h, true)).status; }
