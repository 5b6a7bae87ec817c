#include "tests/support/rig.h"

#include "lib/tape/read/tape.h"
#include "lib/util/array.h"
#include "lib/util/file.h"
#include "lib/util/rng.h"

struct rig rig_start_with(const char *const *before, const char *const *after)
{
    ARRAY(const char *) words = {0};
    uint16_t server_port = 0;
    struct rig rig = {.listener = peer_listen(&server_port)};

    for (; *before != NULL; before++)
        ARRAY_PUSH(&words, *before);
    ARRAY_PUSH(&words, build_path("gbtape"));
    ARRAY_PUSH(&words, "capture");
    ARRAY_PUSH(&words, format("--route=0=%u", server_port));
    for (; *after != NULL; after++)
        ARRAY_PUSH(&words, *after);
    ARRAY_PUSH(&words, NULL);
    rig.capture = process_start(words.items);
    rig.port = process_await_port(&rig.capture);
    free(words.items);
    return rig;
}

struct rig rig_start(void)
{
    return rig_start_with(WORDS(NULL), WORDS("t.db"));
}

struct rig rig_start_on_bad_disk(const char *variable)
{
    return rig_start_with(
        WORDS("env", format("LD_PRELOAD=%s", build_path("tests/preload/bad_disk.so")), variable),
        WORDS("t.db"));
}

struct pair rig_connect(const struct rig *rig)
{
    const int bot = peer_connect(rig->port);

    return (struct pair){bot, peer_accept(rig->listener)};
}

struct outcome rig_stop(struct rig *rig, int status)
{
    return expect_status(process_stop(&rig->capture, SIGINT), status);
}

pid_t send_in_background(int fd, struct span bytes)
{
    const pid_t pid = fork();

    if (pid == 0) {
        dup2(fd, STDIN_FILENO);
        closefrom(STDOUT_FILENO);
        _exit(file_write_all(STDIN_FILENO, bytes) ? 0 : 1);
    }
    ck_assert_int_gt(pid, 0);
    return pid;
}

void pass_through(int from, int to, struct span bytes)
{
    if (bytes.size <= 4096)
        peer_send(from, bytes);
    else
        send_in_background(from, bytes);
    peer_expect(to, bytes);
}

struct span random_bytes(uint64_t seed, size_t size)
{
    struct rng rng = {seed};
    struct buffer bytes = {0};

    while (bytes.size < size) {
        const uint64_t bits = rng_next(&rng);

        buffer_append(
            &bytes, span_head((struct span){(const char *)&bits, sizeof bits}, size - bytes.size));
    }
    return keep(&bytes);
}

struct span recorded_bytes(const char *tape, int connection, const char *side)
{
    const struct outcome cat =
        GBTAPE("cat", tape, "--connection", format("%d", connection), "--raw", side);

    ck_assert_msg(cat.status <= 1, "%s", cat.err);
    return outcome_bytes(cat);
}

struct connection recorded_connection(const char *tape, int connection)
{
    struct error error;
    struct tape *const open = tape_open(tape, &error);

    assert_ok(open, error);
    const struct connection *const found = tape_connection(open, connection, &error);
    assert_ok(found, error);
    const struct connection copy = *found;
    tape_close(open);
    return copy;
}

void await_recorded(const char *tape, int connection, size_t bytes)
{
    struct error error;
    struct tape *const open = tape_open(tape, &error);

    assert_ok(open, error);
    for (const struct connection *found;
         !(found = tape_connection(open, connection, &error)) || (size_t)found->bytes < bytes;)
        assert_ok(tape_refresh(open, &error), error);
    tape_close(open);
}
