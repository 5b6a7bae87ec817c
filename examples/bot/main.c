/* The sample bot's I/O: it connects, and passes bytes between the socket and the brain. */
#include <getopt.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <unistd.h>

#include "examples/bot/brain.h"
#include "lib/net/endpoint.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"

enum { READ_SIZE = 65536, EXIT_TROUBLE = 2 };

static const char help[] =
    "usage: sample-bot [OPTION]... [HOST PORT]\n\n"
    "A GameBots2004 bot that collects items and fights until the server closes.\n"
    "Without HOST and PORT it uses $GBTAPE_HOST and $GBTAPE_PORT, or 127.0.0.1 3000.\n\n"
    "Options:\n"
    "  --name NAME             the name it plays under (default: Sample)\n"
    "  --password TEXT         for a locked server\n"
    "  --blue                  in a team game, join the blue team\n"
    "  --retreat-below HEALTH  look for health instead of fighting (default: 35)\n"
    "  --weakness NAME         a habit for coaching to find: " WEAKNESS_NAMES "\n"
    "  --fragile               switch a bug on, for gbtape fuzz to find\n\n"
    "Example:\n"
    "  sample-bot --name Ada 127.0.0.1 4000\n";

struct options {
    struct brain_settings brain;
    struct endpoint server;
    bool wants_help;
};

static const char *environment_or(const char *name, const char *fallback)
{
    const char *const value = getenv(name);

    return value != NULL && value[0] != '\0' ? value : fallback;
}

static bool parse_server(int count, char **words, struct endpoint *server, struct error *error)
{
    int64_t number = 0;

    if (count != 0 && count != 2)
        return FAIL(error, "give both HOST and PORT, or neither");
    const char *const host = count > 0 ? words[0] : environment_or("GBTAPE_HOST", LOOPBACK_HOST);
    const char *const port = count > 0 ? words[1] : environment_or("GBTAPE_PORT", "3000");
    if (!parse_integer(span_of(port), &number) || number < 1 || number > UINT16_MAX)
        return FAIL(error, "a port is a number from 1 to 65535, not '%s'", port);
    span_copy(span_of(host), server->host, sizeof server->host);
    server->port = (uint16_t)number;
    return true;
}

static bool parse_options(int argc, char **argv, struct options *options, struct error *error)
{
    static const struct option known[] = {
        {.name = "name", .has_arg = required_argument, .val = 'n'},
        {.name = "password", .has_arg = required_argument, .val = 'p'},
        {.name = "retreat-below", .has_arg = required_argument, .val = 'r'},
        {.name = "weakness", .has_arg = required_argument, .val = 'w'},
        {.name = "blue", .val = 'b'},
        {.name = "fragile", .val = 'f'},
        {.name = "help", .val = 'h'},
        {0},
    };

    for (int code; (code = getopt_long(argc, argv, "h", known, NULL)) >= 0;) {
        if (code == 'n')
            options->brain.name = optarg;
        else if (code == 'p')
            options->brain.password = optarg;
        else if (code == 'b')
            options->brain.is_blue = true;
        else if (code == 'f')
            options->brain.is_fragile = true;
        else if (code == 'h')
            options->wants_help = true;
        else if (code == 'w' && !weakness_parse(optarg, &options->brain.weakness))
            return FAIL(error, "--weakness takes " WEAKNESS_NAMES ", not '%s'", optarg);
        else if (code != 'r' && code != 'w')
            return FAIL(error, "try --help");
        else if (code == 'r' && !parse_integer(span_of(optarg), &options->brain.retreat_below))
            return FAIL(error, "--retreat-below takes a whole number, not '%s'", optarg);
    }
    return options->wants_help ||
           parse_server(argc - optind, &argv[optind], &options->server, error);
}

/* Returns a blocking socket, or -1. */
static int connect_to(const struct endpoint *server, struct error *error)
{
    struct address_list addresses;

    if (!endpoint_resolve(server, &addresses, error))
        return -1;
    for (size_t i = 0; i < addresses.count; i++) {
        const struct address *const address = &addresses.items[i];
        const int fd = socket(address->any.sa_family, SOCK_STREAM, 0);

        if (fd < 0) {
            error_set_errno(error, "cannot open a socket");
            continue;
        }
        if (connect(fd, &address->any, address_size(address)) == 0) {
            /* Commands are small, and each should leave at once. */
            setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
            return fd;
        }
        error_set_errno(error, "cannot connect to %s", address_format(address).text);
        close(fd);
    }
    return -1;
}

/* Returns when the server has closed the connection, in order or with a reset. */
static void relay_until_closed(int fd, struct brain *brain)
{
    static char bytes[READ_SIZE];
    struct buffer commands = {0};

    for (ssize_t size; (size = read(fd, bytes, sizeof bytes)) > 0;) {
        commands.size = 0;
        brain_receive(brain, (struct span){bytes, (size_t)size}, clock_unix_us(), &commands);
        if (!file_write_all(fd, buffer_span(&commands)))
            break;
    }
    buffer_free(&commands);
}

static bool play(const struct options *options, struct error *error)
{
    const int fd = connect_to(&options->server, error);

    if (fd < 0)
        return false;
    struct brain *const brain = brain_new(options->brain);
    signal(SIGPIPE, SIG_IGN);
    relay_until_closed(fd, brain);
    const char *const refusal = brain_refusal(brain);
    brain_free(brain);
    close(fd);
    return refusal == NULL || FAIL(error, "%s", refusal);
}

int main(int argc, char **argv)
{
    struct options options = {.brain = {.name = "Sample", .retreat_below = BRAIN_USUAL_RETREAT}};
    struct error error;
    const bool is_parsed = parse_options(argc, argv, &options, &error);

    if (options.wants_help) {
        fputs(help, stdout);
    } else if (!is_parsed || !play(&options, &error)) {
        log_note("sample-bot: %s", error.text);
        return EXIT_TROUBLE;
    }
    return EXIT_SUCCESS;
}
