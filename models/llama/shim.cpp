//go:build llama

#include "shim.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

namespace {

// The first error that this thread's call has logged, or null outside a call.
thread_local std::string *logged;

void on_log(ggml_log_level level, const char *text, void *) {
    if (level == GGML_LOG_LEVEL_ERROR && logged && logged->empty()) *logged = text;
}

// llama.cpp checks much of a file only by assertions, and aborts if this returns.
void on_assertion(const char *message) {
    const std::string text = message; // starts with the path of a source file where llama.cpp was built
    if (logged) throw std::runtime_error(text.substr(text.rfind('/', text.find(": ")) + 1));
    std::fprintf(stderr, "%s\n", message);
}

// Runs a call that returns whether it succeeded. No exception may reach Go.
template <class Call> char *guarded(Call call) {
    std::string error;
    bool succeeded = false;
    logged = &error;
    try {
        succeeded = call();
    } catch (const std::exception &e) {
        error = e.what();
    }
    logged = nullptr;
    return succeeded ? nullptr : strdup(error.empty() ? "it failed and gave no reason" : error.c_str());
}

} // namespace

char *shim_start(const char *folder) {
    llama_log_set(on_log, nullptr);
    ggml_set_abort_callback(on_assertion);
    return guarded([&] {
        // Not ggml_backend_load_all, which would also run libraries from the working folder.
        if (*folder) ggml_backend_load_all_from_path(folder);
        if (ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU)) llama_backend_init();
        return true;
    });
}

char *shim_load(const char *path, int32_t gpu_layers, llama_model **model) {
    return guarded([&] {
        static ggml_backend_dev_t no_devices[] = {nullptr};
        llama_model_params params = llama_model_default_params();
        params.n_gpu_layers = gpu_layers;
        if (gpu_layers == 0) params.devices = no_devices; // or it would still send large products to a GPU
        *model = llama_model_load_from_file(path, params);
        return *model != nullptr;
    });
}

char *shim_context(llama_model *model, llama_context_params params, llama_context **context) {
    return guarded([&] {
        *context = llama_init_from_model(model, params);
        return *context != nullptr;
    });
}

char *shim_tokenize(const llama_vocab *vocab, const char *text, int32_t size, llama_token *tokens, int32_t room,
                    int32_t *count) {
    return guarded([&] {
        *count = llama_tokenize(vocab, size ? text : "", size, tokens, room, /*add_special=*/true, /*parse_special=*/false);
        return true;
    });
}

char *shim_embed(llama_context *context, llama_token *tokens, int32_t count, float *vector) {
    return guarded([&] {
        const llama_model *model = llama_get_model(context);
        if (llama_memory_t memory = llama_get_memory(context)) llama_memory_clear(memory, false);
        const auto run = llama_model_has_encoder(model) ? llama_encode : llama_decode;
        if (run(context, llama_batch_get_one(tokens, count)) != 0) return false;
        const float *pooled = llama_get_embeddings_seq(context, 0);
        if (pooled) std::copy_n(pooled, llama_model_n_embd_out(model), vector);
        return pooled != nullptr;
    });
}
