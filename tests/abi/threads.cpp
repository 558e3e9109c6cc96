// Threads share one handle, keep their own errors, and outlive its freeing.
#include <cortext.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

template <typename Work> static std::vector<std::thread> start(Work work) {
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; i++) threads.emplace_back(work, std::to_string(i));
    return threads;
}

static void share(const char *path) {
    cortext_handle h = cortext_open(path, nullptr);
    auto users = start([h](const std::string &user) {
        const std::string scope = R"({"scope": ["users", )" + user + "], ";
        for (int i = 0; i < 10; i++) {
            const std::string fact = "Locker " + user + " holds crate " + std::to_string(i);
            CHECK(has(call(h, "remember", (scope + R"("text": ")" + fact + "\"}").c_str()), "supersedes"));
            CHECK(has(call(h, "recall", (scope + R"("top": 10, "text": ")" + fact + "\"}").c_str()), fact.c_str()));
            CHECK(!call(h, ("method of " + user).c_str(), nullptr));
            std::this_thread::yield();
            CHECK(failed("invalid", ("method of " + user).c_str()));
        }
    });
    for (auto &thread : users) thread.join();
    CHECK(has(call(h, "stats", nullptr), JSON("memories":80)));
    CHECK(has(call(h, "check", nullptr), JSON("ok":true)));

    std::atomic<int> answered{0};
    auto askers = start([&](const std::string &) {
        for (char *reply; (reply = call(h, "recall", JSON({"text": "crate", "scope": "/"}))); answered++) cortext_string_free(reply);
        CHECK(failed("closed", "freed"));
    });
    while (answered < 20) std::this_thread::yield();
    cortext_free(h);
    for (auto &thread : askers) thread.join();
}

int main() {
    std::remove("threads.db");
    share("threads.db");
    share(":memory:");
}
