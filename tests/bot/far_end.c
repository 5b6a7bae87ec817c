/* What the kernel tells of a bot's end of a connection. */
#include "lib/net/far_end.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/peer.h"

static bool always_finds_own_socket(int times)
{
    uint16_t port = 0;
    const int listener = peer_listen(&port);
    const int bot = peer_connect(port);
    const int server = peer_accept(listener);
    struct stat status;
    bool is_right = fstat(bot, &status) == 0;

    for (struct far_end far_end; is_right && times-- > 0;)
        is_right = far_end_look_up(server, &far_end) && far_end.inode == (uint32_t)status.st_ino;
    return is_right;
}

TEST(workers_that_were_forked_after_a_look_up_get_their_own_answers)
{
    int status = -1;

    ck_assert(always_finds_own_socket(1));
    const pid_t worker = fork();
    const bool is_right = always_finds_own_socket(20000);
    if (worker == 0)
        _exit(is_right ? 0 : 1);
    ck_assert(is_right);
    ck_assert_int_eq(waitpid(worker, &status, 0), worker);
    ck_assert_int_eq(status, 0);
}
