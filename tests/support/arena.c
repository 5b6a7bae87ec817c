#include "tests/support/arena.h"

#include <signal.h>

#include "lib/util/array.h"

struct outcome arena_record(const char *const *words, int bots)
{
    struct process arena =
        START(build_path("arena"), "--listen", "0", "--control", "0", "--seconds", "12", "--speed",
              "25", "--natives", "2", "--password", "sesame", "--wait-for", format("%d", bots));
    ARRAY(const char *) command = {0};

    ARRAY_PUSH(&command, build_path("gbtape"));
    ARRAY_PUSH(&command, "capture");
    ARRAY_PUSH(&command, "t.db");
    for (int route = 0; route < 2; route++)
        ARRAY_PUSH(&command, format("--route=0=%u", process_await_port(&arena)));
    do
        ARRAY_PUSH(&command, *words);
    while (*words++ != NULL);
    const struct outcome outcome = process_run(command.items);
    process_stop(&arena, SIGINT);
    free((void *)command.items);
    return outcome;
}
