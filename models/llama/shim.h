// The calls into llama.cpp that can fail. It reports failure by a log line, an exception or an assertion; each
// function here returns NULL instead, or a message that the caller frees.
#pragma once

#include <llama.h>

#ifdef __cplusplus
extern "C" {
#endif

// Runs once, before the rest. Folder, unless it is empty, holds back ends to load.
char *shim_start(const char *folder);

char *shim_load(const char *path, int32_t gpu_layers, struct llama_model **model);

char *shim_context(struct llama_model *model, struct llama_context_params params, struct llama_context **context);

// Sets count to the number of tokens, negated if they need more room.
char *shim_tokenize(const struct llama_vocab *vocab, const char *text, int32_t size, llama_token *tokens, int32_t room,
                    int32_t *count);

// Runs one sequence, and copies its pooled vector.
char *shim_embed(struct llama_context *context, llama_token *tokens, int32_t count, float *vector);

#ifdef __cplusplus
}
#endif
