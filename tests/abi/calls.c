/* The JSON call: what crosses the boundary, and what is refused at it. */
#include <cortext.h>

#include "check.h"

static void scopes(cortext_handle h) {
    CHECK(has(cortext_scope(JSON(["users", "a/b", 7])), "users/a%2Fb/7"));
    CHECK(!cortext_scope(JSON(["users", ""])) && failed("invalid", "empty segment"));
    CHECK(!cortext_scope(JSON("users")) && failed("invalid", "not a JSON list"));
    CHECK(!cortext_scope(NULL) && failed("invalid", "not a JSON list"));

    CHECK(has(call(h, "remember", JSON({"text": "Bailey is allergic to bees.", "scope": ["users", "a/b"]})), JSON("id":1)));
    CHECK(has(call(h, "recall", JSON({"text": "allergies", "scope": "users/a%2Fb"})), "bees"));
    CHECK(has(call(h, "recall", JSON({"text": "allergies", "scope": ["users", "a"]})), JSON("hits":[])));
    CHECK(!call(h, "get", JSON({"ids": [1]})) && failed("not_found", "memory 1"));
}

static void bytes(cortext_handle h) {
    const uint8_t pixels[2 * 2 * 3] = {255};
    const char *note = JSON({"text": "A red dot.", "pixels": {"width": 2, "height": 2, "channels": 3}});
    CHECK(!cortext_call(h, "remember", note, pixels, 11, NULL) && failed("invalid", "got 11"));
    CHECK(has(cortext_call(h, "remember", note, pixels, sizeof pixels, NULL), JSON("id":2)));

    size_t size;
    char *png = cortext_call(h, "original", JSON({"id": 2}), NULL, 0, &size);
    CHECK(png && memcmp(png, "\x89PNG", 4) == 0 && size > strlen(png) && png[size] == 0);
    CHECK(has(cortext_call(h, "recall", NULL, png, size, NULL), "A red dot."));
    cortext_string_free(png);

    cortext_handle copy = cortext_open(":memory:", JSON({"threads": 1, "focus": 0.5}));
    char *lines = cortext_call(h, "export", NULL, NULL, 0, &size);
    CHECK(has(cortext_call(copy, "import", NULL, lines, size, NULL), JSON("added":2)));
    cortext_string_free(lines);
    cortext_free(copy);
}

static void refusals(cortext_handle h) {
    size_t size = 1;
    CHECK(!cortext_call(h, "dream", NULL, NULL, 0, &size) && size == 0 && failed("invalid", "no method"));
    CHECK(!call(NULL, "stats", NULL) && failed("invalid", "handle is NULL"));
    CHECK(!call(&size, "stats", NULL) && failed("closed", "never opened"));
    CHECK(!call(h, NULL, NULL) && failed("invalid", "method is NULL"));
    CHECK(!call(h, "recall", "{\"text\": \"\xff\"}") && failed("invalid", "UTF-8"));
    CHECK(!cortext_call(h, "remember", NULL, NULL, 4, NULL) && failed("invalid", "data are NULL"));
    CHECK(!cortext_call(h, "remember", NULL, "data", SIZE_MAX, NULL) && failed("invalid", "more than"));
    CHECK(strcmp(cortext_version(), CORTEXT_VERSION) == 0 && failed("invalid", "more than"));

    const int stop = 1;
    CHECK(!cortext_call_until(h, "consolidate", NULL, NULL, 0, NULL, &stop) && failed("failed", "canceled"));

    CHECK(!cortext_open("", NULL) && failed("invalid", "path is empty"));
    CHECK(!cortext_open(".", NULL) && failed("failed", "folder"));
    CHECK(!cortext_open(":memory:", JSON({"focus": 2})) && failed("invalid", "focus"));
    CHECK(!cortext_open(":memory:", JSON({"modle": "text"})) && failed("invalid", "modle"));
}

int main(void) {
    cortext_handle h = cortext_open(":memory:", NULL);
    scopes(h);
    bytes(h);
    refusals(h);

    cortext_free(h);
    CHECK(!cortext_last_error());
    cortext_handle next = cortext_open(":memory:", NULL);
    CHECK(next && next != h);
    CHECK(!call(h, "stats", NULL) && failed("closed", "freed"));
    cortext_free(h);
    CHECK(failed("closed", "freed"));
    cortext_free(NULL);
    CHECK(!cortext_last_error());
    cortext_free(next);
}
