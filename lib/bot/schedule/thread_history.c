#include "lib/bot/schedule/thread_history.h"

void thread_history_note_run(struct thread_history *history, pid_t thread)
{
    const uint64_t key = key_of_pair(thread, thread == history->timer_thread);
    size_t index = lookup_find(&history->by_id, key);

    if (history->round == 0)
        return;
    if (index == NO_INDEX) {
        index = lookup_add(&history->by_id, key, history->threads.count);
        ARRAY_PUSH(&history->threads, (struct thread_rounds){0});
    }
    history->threads.items[index].count += history->threads.items[index].last != history->round;
    history->threads.items[index].last = history->round;
}

bool thread_history_has_stopped(const struct thread_history *history, int64_t fewest_rounds,
                                int64_t from_round, int64_t to_round)
{
    for (size_t i = 0; i < history->threads.count; i++) {
        const struct thread_rounds *const rounds = &history->threads.items[i];

        if (rounds->count >= fewest_rounds && rounds->last >= from_round &&
            rounds->last <= to_round)
            return true;
    }
    return false;
}

void thread_history_free(struct thread_history *history)
{
    free(history->threads.items);
    lookup_free(&history->by_id);
}
