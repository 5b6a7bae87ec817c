/* Records bots in a short simulated match. */
#ifndef GBTAPE_TESTS_SUPPORT_ARENA_H
#define GBTAPE_TESTS_SUPPORT_ARENA_H

#include "tests/support/process.h"

#define PYTHON build_path("tests/bots/python3")
#define PYTHON_BOT PYTHON, source_path("tests/bots/habits.py")
#define LEARNING_BOT PYTHON, "-B", source_path("tests/bots/learner.py")
#define THINKING_BOT PYTHON, "-B", source_path("tests/bots/thinker.py")
#define NODE_BOT "node", source_path("tests/bots/habits.js")
#define JAVA_BOT "java", "-cp", build_path("tests/bots"), "Habits"
#define CPP_BOT build_path("tests/bots/habits")

/* Runs `gbtape capture t.db` with routes to the arena's bot and control ports, and these words. */
#define RECORD(...) arena_record(WORDS(__VA_ARGS__), 1)

/* The match begins when that many bots have joined. */
struct outcome arena_record(const char *const *words, int bots);

#endif
