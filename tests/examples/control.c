/* The arena's control port, over TCP. */
#include <unistd.h>

#include "tests/examples/arena_client.h"

struct arena {
    struct process process;
    uint16_t bot_port;
    uint16_t control_port;
};

#define START_WITH_CONTROL(...) await_ports(START_ARENA("--control=0", __VA_ARGS__))

static struct arena await_ports(struct process process)
{
    const uint16_t bot_port = process_await_port(&process);
    const uint16_t control_port = process_await_port(&process);

    return (struct arena){process, bot_port, control_port};
}

/* Returns once the batch that follows the handshake has come. */
static int open_control(const struct arena *arena)
{
    const int fd = peer_connect(arena->control_port);

    command(fd, "READY");
    await(fd, "END");
    return fd;
}

/* Returns once the arena has run the command. */
static void command_and_wait(int fd, const char *line)
{
    command(fd, format("%s\r\nPING", line));
    await(fd, "PONG");
}

/* The lines of the next batch, between its BEG and its END. */
static const char *next_batch(int fd)
{
    const char *batch = "";

    await(fd, "BEG");
    for (const char *line; strncmp(line = peer_read_line(fd), "END ", strlen("END ")) != 0;)
        batch = format("%s%s\n", batch, line);
    return batch;
}

static double time_in(const char *line)
{
    return strtod(text_in(line, "Time"), NULL);
}

TEST(a_client_can_start_as_pogamut_does_while_the_clock_stands)
{
    static const char *const types[] = {"SHS",  "NFO",  "EMUT", "EITC",
                                        "ENAV", "EMOV", "EINV", "SPLR"};
    struct arena arena = START_WITH_CONTROL("--natives=1");
    const int fd = peer_connect(arena.control_port);

    peer_expect(fd, SPAN("HELLO_CONTROL_SERVER\r\n"));
    command(fd, "READY");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        await(fd, types[i]);
    assert_contains(peer_read_line(fd), "{Location ");
    peer_expect(fd, SPAN("EPLR\r\nEHS\r\nALIVE {Time 0.00}\r\nBEG {Time 0.00}\r\n"));
    await(fd, "END");
    command(fd, "GETMAPS\r\nSTARTPLRS {Humans True} {GBBots True} {UnrealBots True}");
    peer_expect(fd, SPAN("SMAP\r\nIMAP {Name DM-Arena}\r\nEMAP\r\nALIVE {Time 0.00}\r\n"));
    stop(&arena.process, fd);
}

TEST(questions_are_answered_without_ready_and_quit_gets_fin)
{
    struct arena arena = START_WITH_CONTROL("--seed=1");
    const int fd = peer_connect(arena.control_port);

    command(fd, "INIT\r\n\r\nping\r\nGETPLRS\r\nGETNAVS\r\nGETINVS\r\nQUIT\r\nPING");
    peer_expect(fd, SPAN("HELLO_CONTROL_SERVER\r\nPONG\r\nSPLR\r\nEPLR\r\nSNAV\r\n"));
    await(fd, "ENAV");
    await(fd, "EINV");
    assert_same_bytes(peer_read_all(fd), SPAN("FIN\r\n"));
    stop(&arena.process, fd);
}

TEST(a_batch_lists_every_player_of_the_kinds_that_were_asked_for)
{
    struct arena arena = START_WITH_CONTROL("--natives=2");
    const int bot = join(arena.bot_port, "Ada");
    const int fd = open_control(&arena);

    ck_assert_uint_eq(count_occurrences(next_batch(fd), "PLR "), 3);
    command_and_wait(fd, "STARTPLRS {UnrealBots False}");
    const char *const batch = next_batch(fd);
    ck_assert_uint_eq(count_occurrences(batch, "PLS "), 3);
    ck_assert_uint_eq(count_occurrences(batch, "PLR "), 1);
    assert_contains(batch, "{Name Ada}");
    command_and_wait(fd, "STARTPLRS {GBBots False}");
    ck_assert_uint_eq(count_occurrences(next_batch(fd), "PLR "), 0);
    close(bot);
    stop(&arena.process, fd);
}

TEST(a_dead_player_is_listed_without_a_weapon)
{
    struct arena arena = START_WITH_CONTROL("--seed=1");
    const int fd = open_control(&arena);
    const int bot = join(arena.bot_port, "Ada");
    const char *batch = next_batch(fd);

    assert_contains(batch, "{Weapon XWeapons.AssaultRifle}");
    command_and_wait(bot, "CONF {ManualSpawn True}");
    command(fd, "KILL {Id DM-Arena.RemoteBot1}");
    while (strstr(batch, "{Score -1} {Deaths 1}") == NULL)
        batch = next_batch(fd);
    assert_contains(batch, "{Name Ada} {Team 255} {Location ");
    assert_lacks(batch, "{Weapon ");
    close(bot);
    stop(&arena.process, fd);
}

TEST(endplrs_leaves_only_a_heartbeat_each_second)
{
    struct arena arena = START_WITH_CONTROL("--wait-for=0");
    const int fd = open_control(&arena);

    command_and_wait(fd, "ENDPLRS");
    const double first = time_in(peer_read_line(fd));
    ck_assert_str_eq(peer_read_line(fd), format("ALIVE {Time %.2f}", first + 1));
    command(fd, "STARTPLRS");
    const double start = time_in(await(fd, "BEG"));
    ck_assert_double_eq_tol(time_in(await(fd, "BEG")), start + 0.1, 0.001);
    stop(&arena.process, fd);
}

TEST(joins_settings_and_departures_reach_each_connection_that_is_ready)
{
    struct arena arena = START_WITH_CONTROL("--wait-for=2");
    const int fds[] = {open_control(&arena), open_control(&arena)};
    const int unready = peer_connect(arena.control_port);

    await(unready, "HELLO_CONTROL_SERVER");
    const int bot = join(arena.bot_port, "Ada");
    command(bot, "CONF {Name Bo}");
    const char *const settings = await(bot, "CONFCH");
    close(bot);
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        peer_expect(fds[i], SPAN("JOIN {Id DM-Arena.RemoteBot1} {Name Ada}\r\n"));
        assert_contains(await(fds[i], "CONFCH"), "{Name Ada}");
        ck_assert_str_eq(peer_read_line(fds[i]), settings);
        peer_expect(fds[i], SPAN("LEFT {Id DM-Arena.RemoteBot1} {Name Bo}\r\n"));
        close(fds[i]);
    }
    command(unready, "PING");
    peer_expect(unready, SPAN("PONG\r\n"));
    stop(&arena.process, unready);
}

/* At its first speed, or at the last one asked for, this match would outlast the test. */
TEST(setgamespeed_hurries_a_match_to_its_fin_and_ignores_a_speed_out_of_range)
{
    struct arena arena = START_WITH_CONTROL("--speed=0.05", "--seconds=10");
    const int fd = open_control(&arena);

    command_and_wait(fd, "SETGAMESPEED {Speed 50}\r\nSETGAMESPEED {Speed 0.009}");
    close(join(arena.bot_port, "Ada"));
    const struct span rest = peer_read_all(fd);
    ck_assert_uint_eq(count_occurrences(rest.data, "BEG "), 100);
    ck_assert_str_eq(rest.data + rest.size - strlen("\nFIN\r\n"), "\nFIN\r\n");
    close(fd);
    expect_status(process_wait(&arena.process), 0);
}

TEST(the_password_locks_the_control_port_too)
{
    struct arena arena = START_WITH_CONTROL("--password=sesame");
    const int wrong = peer_connect(arena.control_port);
    const int right = peer_connect(arena.control_port);

    command(wrong, "READY\r\nSTARTPLRS\r\nPING\r\nPASSWORD {Password barley}");
    assert_same_bytes(
        peer_read_all(wrong),
        SPAN("HELLO_CONTROL_SERVER\r\nPASSWORD {BlockedByIP 127.0.0.1}\r\nPASSWDWRONG\r\nFIN\r\n"));
    close(wrong);
    command(right, "PASSWORD {Password sesame}");
    peer_expect(right, SPAN("HELLO_CONTROL_SERVER\r\nPASSWDOK\r\nSHS\r\n"));
    await(right, "BEG");
    stop(&arena.process, right);
}

TEST(a_ninth_connection_is_closed_until_a_place_is_free)
{
    struct arena arena = START_WITH_CONTROL("--seed=1");
    int fds[8];

    for (size_t i = 0; i < COUNT_OF(fds); i++)
        fds[i] = open_control(&arena);
    ck_assert_uint_eq(peer_read_all(peer_connect(arena.control_port)).size, 0);
    for (size_t i = 1; i < COUNT_OF(fds); i++)
        close(fds[i]);
    command_and_wait(fds[0], "");
    close(open_control(&arena));
    stop(&arena.process, fds[0]);
}

TEST(a_control_port_that_cannot_be_opened_is_an_error)
{
    uint16_t port = 0;
    const int taken = peer_listen(&port);
    const struct outcome busy =
        RUN(build_path("arena"), "--listen=0", format("--control=%u", port));
    const struct outcome offline = RUN(build_path("arena"), "--transcript=-", "--control=0");

    ck_assert_uint_eq(count_occurrences(expect_status(busy, 2).err, "listening on"), 0);
    assert_contains(expect_status(offline, 2).err, "cannot go with --control");
    close(taken);
}
