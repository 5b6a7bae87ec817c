#include "tests/examples/arena_client.h"

#include <signal.h>
#include <unistd.h>

#include "lib/protocol/message.h"

void command(int fd, const char *line)
{
    peer_send(fd, span_of(format("%s\r\n", line)));
}

const char *await(int fd, const char *type)
{
    for (;;) {
        const char *const line = peer_read_line(fd);

        ck_assert_msg(line != NULL, "no %s came", type);
        if (span_equal(message_word(span_of(line)), span_of(type)))
            return line;
    }
}

const char *text_in(const char *line, const char *name)
{
    struct span value;

    ck_assert_msg(message_find(span_of(line), span_of(name), &value), "no %s in %s", name, line);
    return format("%.*s", SPAN_ARGS(value));
}

int join(uint16_t port, const char *name)
{
    const int fd = peer_connect(port);

    command(fd, format("INIT {Name %s}", name));
    await(fd, "INITED");
    return fd;
}

void stop(struct process *arena, int fd)
{
    close(fd);
    expect_status(process_stop(arena, SIGTERM), 0);
}
