/*
 * game PORT BOTS BATCHES: a server that lets that many bots join, and sends them a batch every
 * quarter of a second. Of the first bot, it prints how many STOP commands came, and the longest
 * time in ms from the nth batch to the nth of those. Last comes the time in ms for which the bots
 * stayed after the server's end.
 */
#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "bench/driver.h"
#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/util/clock.h"

enum { MOST_BOTS = 8, READ_SIZE = 4096 };

static const int64_t BATCH_US = SECOND / 4;

struct game {
    struct pollfd sockets[MOST_BOTS];
    struct splitter splitters[MOST_BOTS];
    size_t bots;
    size_t joined;
    size_t closed;
    int64_t start_us;
    int64_t stops;
    int64_t longest_reply_us;
};

static void take_command(struct game *game, size_t bot, enum message_type type)
{
    const int fd = game->sockets[bot].fd;

    if (type == GB_READY) {
        send_all(fd, SPAN("SHS\r\nNFO {Gametype BotDeathMatch} {Level DM-Bench}\r\nEHS\r\n"));
    } else if (type == GB_INIT) {
        send_all(fd, SPAN("INITED {BotId DM-Bench.RemoteBot}\r\nSPW\r\n"));
        game->joined++;
    } else if (type == GB_STOP && bot == 0) {
        const int64_t batch_us = game->start_us + game->stops++ * BATCH_US;

        game->longest_reply_us =
            clock_later(game->longest_reply_us, clock_monotonic_us() - batch_us);
    }
}

static void hear(struct game *game, size_t bot)
{
    char bytes[READ_SIZE];
    const ssize_t size = read(game->sockets[bot].fd, bytes, sizeof bytes);
    struct span rest = {bytes, size > 0 ? (size_t)size : 0};

    if (size <= 0) {
        close(game->sockets[bot].fd);
        game->sockets[bot].fd = -1;
        game->closed++;
    }
    for (struct span line; splitter_next(&game->splitters[bot], &rest, &line);)
        take_command(game, bot, message_type(line));
}

static void hear_all(struct game *game, int64_t longest_wait_us)
{
    const struct timespec timeout = clock_timespec(clock_later(longest_wait_us, 0));

    ppoll(game->sockets, game->bots, &timeout, NULL);
    for (size_t i = 0; i < game->bots; i++)
        if (game->sockets[i].revents != 0)
            hear(game, i);
}

static void play_batch(struct game *game, int64_t number)
{
    const int64_t end_us = game->start_us + (number + 1) * BATCH_US;
    const double time = clock_seconds(number * BATCH_US);
    struct buffer batch = {0};

    if (game->closed > 0)
        errx(1, "a bot has left the match");
    buffer_printf(&batch, "BEG {Time %.2f}\r\nEND {Time %.2f}\r\n", time, time);
    for (size_t i = 0; i < game->bots; i++)
        send_all(game->sockets[i].fd, buffer_span(&batch));
    buffer_free(&batch);
    while (clock_monotonic_us() < end_us)
        hear_all(game, end_us - clock_monotonic_us());
}

void job_game(char *const *words)
{
    const int listener = listen_for_job(words[0]);
    struct game game = {.bots = (size_t)number_of(words[1])};

    if (game.bots > MOST_BOTS)
        errx(2, "there is room for %d bots", MOST_BOTS);
    puts("listening");
    fflush(stdout);
    for (size_t i = 0; i < game.bots; i++) {
        game.sockets[i] = (struct pollfd){accept_blocking(listener), POLLIN, 0};
        game.splitters[i].side = SIDE_CLIENT;
        send_all(game.sockets[i].fd, SPAN("HELLO_BOT\r\n"));
    }
    while (game.joined < game.bots && game.closed == 0)
        hear_all(&game, SECOND);
    game.start_us = clock_monotonic_us();
    for (int64_t batch = 0; batch < (int64_t)number_of(words[2]); batch++)
        play_batch(&game, batch);

    const int64_t end_us = clock_monotonic_us();

    printf("%lld %.0f ", (long long)game.stops, (double)game.longest_reply_us / 1e3);
    for (size_t i = 0; i < game.bots; i++)
        shutdown(game.sockets[i].fd, SHUT_WR);
    while (game.closed < game.bots)
        hear_all(&game, SECOND);
    printf("%.0f\n", (double)(clock_monotonic_us() - end_us) / 1e3);
    for (size_t i = 0; i < game.bots; i++)
        splitter_free(&game.splitters[i]);
}
