/* The layouts, defaults and statuses of 1.x. binding_1x.py tests what its calls do. */
#include <cortext/capi.h>
#include <math.h>

#include "check.h"

_Static_assert(sizeof(cortext_config) == 64 && sizeof(cortext_process_json_options) == 24 && sizeof(cortext_media) == 24, "");
_Static_assert(sizeof(cortext_object_callbacks) == 80 && sizeof(cortext_db_callbacks) == 56 && sizeof(cortext_db_value) == 48, "");

static void structs(void) {
    cortext_config c = {0};
    cortext_config_init(&c);
    CHECK(c.struct_size == 64 && c.stability == 0.5 && c.signal_filter_image_enabled && !c.signal_filter_text_enabled);
    c = (cortext_config){.struct_size = 52, .signal_filter_audio_enabled = 7};
    cortext_config_init(&c);
    CHECK(c.struct_size == 52 && c.sequential_edges_enabled == 1 && c.signal_filter_audio_enabled == 7);

    cortext_process_json_options o = {.retention = 7};
    cortext_process_json_options_init(&o);
    CHECK(o.struct_size == 12 && o.include_embedding == 1 && o.retention == 7);
    o.struct_size = sizeof o;
    cortext_process_json_options_init(&o);
    CHECK(o.struct_size == 24 && o.retention == CORTEXT_RETENTION_NATURAL);
    cortext_config_init(NULL);
    cortext_process_json_options_init(NULL);
}

/* Filler is stored only if it is durable. */
static void retentions(cortext_handle h) {
    const char *dropped = JSON("dropped":"filler"), *stored = JSON("decision":true);
    CHECK(has(cortext_process_text_json_with_options(h, "um", "a", NULL), dropped));
    CHECK(has(cortext_process_text_json_with_options(h, "um", "a", &(cortext_process_json_options){16, 1, 1, 0}), dropped));
    CHECK(has(cortext_process_text_json_with_options(h, "um", "a", &(cortext_process_json_options){24, 1, 9, 0}), dropped));
    CHECK(has(cortext_process_text_json_with_options(h, "um", "a", &(cortext_process_json_options){24, 1, 1, 0}), stored));
    CHECK(has(cortext_process_text_json(h, "uh", "a"), stored));
    CHECK(has(cortext_process_text_with_media_json(h, "ok", "a", NULL), JSON("embedding_dimension":384)));
    CHECK(cortext_process_text(h, "hm", "a") == 0 && cortext_process_text(h, "", "a") == 0);
    CHECK(has(call(h, "stats", NULL), JSON("memories":4)));
    CHECK(has(cortext_process_text_json(h, "caf\xe9", "a"), "caf\xef\xbf\xbd"));
}

static void statuses(cortext_handle h) {
    const uint8_t pixel[3] = {0};
    const float samples[2] = {0, NAN};
    CHECK(cortext_process_text(NULL, "a", "a") == 1 && failed("invalid", "handle is NULL"));
    CHECK(cortext_process_text(h, NULL, "a") == 1 && failed("invalid", "input is NULL"));
    CHECK(cortext_process_text(h, "a", NULL) == 1 && failed("invalid", "source is NULL"));
    CHECK(cortext_process_text_with_media(h, "a", "a", &(cortext_media){pixel, 3, NULL}) == 1 && failed("invalid", "mimetype"));
    CHECK(cortext_process_audio_with_media(h, samples, 1, "a", &(cortext_media){NULL, 3, "audio/ogg"}) == 1);
    CHECK(cortext_process_audio(h, samples, 2, "a") == 1 && cortext_process_audio(h, samples, SIZE_MAX, "a") == 1);
    CHECK(cortext_process_image(h, pixel, -1, -1, 3, "a") == 1 && cortext_process_image(h, pixel, 1, 1, 2, "a") == 1);
    CHECK(cortext_process_image(h, pixel, INT32_MAX, INT32_MAX, 4, "a") == 1 && failed("invalid", "too large"));
    CHECK(!cortext_embed_image_json(h, NULL, 1, 1, 3) && !cortext_embed_text_json(h, NULL) && !cortext_consolidate_json(NULL));
    CHECK(cortext_flush(NULL) == 1 && cortext_reset(NULL) == 1 && cortext_consolidate(NULL) == 1);
    CHECK(cortext_flush(h) == 0 && cortext_reset(h) == 0 && cortext_consolidate(h) == 0 && !cortext_last_error());

    CHECK(!cortext_create(0.5, 0.5, 0.5, NULL) && failed("invalid", "path is NULL"));
    CHECK(!cortext_create(NAN, 0.5, 0.5, ":memory:") && failed("invalid", "focus"));
    cortext_object_callbacks none = {.struct_size = sizeof none};
    CHECK(!cortext_create_with_config_and_object_callbacks(NULL, ":memory:", &none, NULL) && failed("invalid", "all nine"));
    CHECK(!cortext_create_with_store_and_object_callbacks(NULL, NULL, NULL, NULL, NULL) && failed("invalid", "not supported"));
}

int main(void) {
    structs();
    cortext_handle h = cortext_create_with_config(NULL, ":memory:");
    retentions(h);
    statuses(h);
    cortext_free(h);
    CHECK(cortext_flush(h) == 2 && failed("closed", "freed"));
}
