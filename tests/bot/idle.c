/* What a probe says of a process that changes the page and goes to sleep while it is looked at. */
#include "lib/bot/schedule/idle.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/test.h"

enum { ROUNDS = 3000 };

static _Noreturn void note_rounds(int fd, struct shared_page *page)
{
    for (int round = 0; read(fd, &round, sizeof round) == sizeof round;) {
        page->java_suspensions = round % 2;
        page->peer_asked_at_us[MOST_PEERS - 1] = round;
    }
    _exit(0);
}

static enum activity probe_until_asleep(struct idle_watch *watch)
{
    enum activity activity = ACTIVITY_RUNNING;

    while (activity == ACTIVITY_RUNNING)
        activity = idle_watch_probe(watch);
    return activity;
}

TEST(the_page_is_judged_as_it_was_when_the_bot_went_to_sleep)
{
    struct shared_page *const page =
        mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int rounds[2];

    ck_assert_ptr_ne(page, MAP_FAILED);
    ck_assert_int_eq(pipe(rounds), 0);
    page->has_virtual_time = true;
    page->peer_count = 1;
    const pid_t bot = fork();
    if (bot == 0) {
        close(rounds[1]);
        note_rounds(rounds[0], page);
    }
    struct idle_watch *const watch = idle_watch_new(bot, page, false);
    for (int round = 1; round <= ROUNDS; round++) {
        ck_assert_int_eq(write(rounds[1], &round, sizeof round), sizeof round);
        ck_assert_int_eq(probe_until_asleep(watch),
                         round % 2 ? ACTIVITY_AT_BREAKPOINT : ACTIVITY_IDLE);
        ck_assert_int_eq(idle_watch_peer_asked_at_us(watch), round);
    }
    close(rounds[1]);
    ck_assert_int_eq(waitpid(bot, NULL, 0), bot);
    idle_watch_free(watch);
}
