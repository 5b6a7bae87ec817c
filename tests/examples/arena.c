/* The arena as a bot meets it, over TCP. */
#include <unistd.h>

#include "lib/game/geometry.h"
#include "tests/examples/arena_client.h"

/* Places on the level: either side of the northern barrier, and in the lava. */
#define WEST_OF_BARRIER "-1408.00,-1536.00,-84.00"
#define EAST_OF_BARRIER "-896.00,-1536.00,-84.00"
#define IN_THE_LAVA "0.00,0.00,-84.00"

static struct vector vector_of(const char *text)
{
    struct vector vector;

    ck_assert(value_vector(span_of(text), &vector));
    return vector;
}

/* Returns the first update in which the bot is at the place. */
static const char *await_arrival(int fd, const char *place)
{
    for (;;) {
        const char *const update = await(fd, "UPD");

        if (flat_distance(vector_of(text_in(update, "Loc")), vector_of(place)) < 45)
            return update;
    }
}

/* Returns once it has spawned there. */
static int join_at(uint16_t port, const char *place)
{
    const int fd = peer_connect(port);

    command(fd, format("INIT {Location %s}", place));
    await(fd, "SPW");
    return fd;
}

/* Returns once the bot has stood on the ground for a whole batch after its last command. */
static void await_rest(int fd)
{
    command(fd, "PING");
    await(fd, "PONG");
    for (int still = 0; still < 5;)
        still = strstr(await(fd, "UPD"), "{Vel 0.00,0.00,0.00}") ? still + 1 : 0;
}

TEST(the_handshake_has_its_sections_in_order)
{
    static const char *const types[] = {
        "HELLO_BOT", "SHS",  "NFO",  "SMUT", "MUT",  "EMUT", "SITC",   "ITC",
        "EITC",      "SNAV", "NAV",  "SNGP", "INGP", "ENGP", "ENAV",   "SINV",
        "INV",       "EINV", "SPLR", "PLR",  "EPLR", "EHS",  "CONFCH", "INITED",
        "SPW",       "AIN",  "IPK",  "CWP",  "BEG",  "SLF",  "END",    "UPD"};
    struct process arena = START_ARENA("--natives=1");
    const int fd = peer_connect(process_await_port(&arena));

    command(fd, "READY\r\nINIT {Name Ada}");
    for (size_t i = 0; i < COUNT_OF(types); i++)
        await(fd, types[i]);
    assert_contains(await(fd, "SLF"), "{Name Ada}");
    stop(&arena, fd);
}

TEST(a_command_ends_at_cr_and_not_at_lf)
{
    struct process arena = START_ARENA("--seed=1");
    const int fd = peer_connect(process_await_port(&arena));

    peer_send(fd, SPAN("READY\nREADY\n\rping\r"));
    peer_expect(fd, SPAN("HELLO_BOT\r\nPONG {Time 0.00}\r\n"));
    stop(&arena, fd);
}

TEST(conf_is_ignored_before_init_and_answered_after)
{
    struct process arena = START_ARENA("--wait-for=2");
    const int fd = peer_connect(process_await_port(&arena));

    command(fd, "CONF {Name Early}\r\nINIT {Name Ada}\r\nCONF {Name Late}");
    assert_contains(await(fd, "CONFCH"), "{Name Ada}");
    assert_contains(await(fd, "CONFCH"), "{Name Late}");
    stop(&arena, fd);
}

TEST(a_locked_server_admits_only_the_right_password)
{
    struct process arena = START_ARENA("--password=sesame");
    const uint16_t port = process_await_port(&arena);
    const int wrong = peer_connect(port);
    const int right = peer_connect(port);

    command(wrong, "READY\r\nINIT\r\nPASSWORD {Password barley}");
    assert_same_bytes(peer_read_all(wrong),
                      SPAN("HELLO_BOT\r\nPASSWORD {BlockedByIP 127.0.0.1}\r\nPASSWDWRONG\r\n"));
    close(wrong);
    command(right, "READY\r\nPASSWORD {Password sesame}");
    await(right, "PASSWORD");
    peer_expect(right, SPAN("PASSWDOK\r\nSHS\r\n"));
    stop(&arena, right);
}

TEST(a_full_server_says_so_and_closes)
{
    struct process arena = START_ARENA("--natives=63");
    const uint16_t port = process_await_port(&arena);
    const int last = peer_connect(port);

    peer_expect(last, SPAN("HELLO_BOT\r\n"));
    ck_assert_str_eq(peer_read_all(peer_connect(port)).data, "HELLO_BOT {ServerFull True}\r\n");
    stop(&arena, last);
}

TEST(the_clock_waits_for_the_bots_who_hear_of_each_other)
{
    struct process arena = START_ARENA("--wait-for=2");
    const uint16_t port = process_await_port(&arena);
    const int first = join(port, "Ada");

    command(first, "PING");
    peer_expect(first, SPAN("PONG {Time 0.00}\r\n"));
    const int second = join(port, "Bo");
    peer_expect(first, SPAN("JOIN {Id DM-Arena.RemoteBot2} {Name Bo}\r\nSPW\r\n"));
    close(second);
    ck_assert_str_eq(await(first, "LEFT"), "LEFT {Id DM-Arena.RemoteBot2} {Name Bo}");
    stop(&arena, first);
}

TEST(a_match_ends_with_fin_and_an_orderly_close)
{
    struct process arena = START_ARENA("--seconds=2");
    const int fd = join(process_await_port(&arena), "Ada");
    const struct span rest = peer_read_all(fd);

    ck_assert_uint_eq(count_occurrences(rest.data, "BEG "), 8);
    /* The fortieth tick brings FIN instead. */
    ck_assert_uint_eq(count_occurrences(rest.data, "UPD "), 39);
    ck_assert_str_eq(rest.data + rest.size - strlen("\nFIN\r\n"), "\nFIN\r\n");
    close(fd);
    expect_status(process_wait(&arena), 0);
}

TEST(a_barrier_holds_a_bot_until_it_jumps)
{
    struct process arena = START_ARENA("--seed=1");
    const int fd = join_at(process_await_port(&arena), WEST_OF_BARRIER);

    await_rest(fd);
    command(fd, "MOVE {FirstLocation " EAST_OF_BARRIER "}");
    for (int i = 0; i < 3; i++)
        assert_contains(await(fd, "WAL"), "{Normal -1.00,0.00,0.00}");
    ck_assert_double_lt(vector_of(text_in(await(fd, "UPD"), "Loc")).x, -1216);
    command(fd, "JUMP");
    await_arrival(fd, EAST_OF_BARRIER);
    stop(&arena, fd);
}

TEST(a_bot_runs_to_two_places_in_turn_and_faces_its_focus)
{
    struct process arena = START_ARENA("--seed=1");
    const int fd = join_at(process_await_port(&arena), EAST_OF_BARRIER);

    command(fd, "MOVE {FirstLocation 0 -1400 -84} {SecondLocation 500,-1700,-84} "
                "{FocusLocation 500,1.0E5,-84}");
    await_arrival(fd, "0,-1400,-84");
    const char *const arrival = await_arrival(fd, "500,-1700,-84");
    ck_assert_double_eq_tol(vector_of(text_in(arrival, "Rot")).y, 16384, 20);
    await_rest(fd);
    command(fd, "TURNTO {Rotation 0,40000,0}");
    await_rest(fd);
    await_rest(fd);
    ck_assert_double_eq_tol(vector_of(text_in(await(fd, "UPD"), "Rot")).y, 40000, 2);
    stop(&arena, fd);
}

TEST(questions_about_the_level_get_true_answers)
{
    static const char *const exchanges[][3] = {
        {"CHECKREACH {Id a} {Location -1700,-1536,-84}", "RCH", "{Id a} {Reachable True}"},
        {"CHECKREACH {Id b} {Location " EAST_OF_BARRIER "}", "RCH", "{Id b} {Reachable False}"},
        {"FTRACE {From " WEST_OF_BARRIER "} {To " EAST_OF_BARRIER "}", "FTR", "{Result False}"},
        {"FTRACE {From " WEST_OF_BARRIER "} {To " IN_THE_LAVA "}", "FTR", "{Result True}"},
        {"TRACE {From " WEST_OF_BARRIER "} {To -1408,-9000,-84}", "TRC",
         "{HitLocation -1408.00,-1728.00,-84.00} {HitNormal 0.00,1.00,0.00}"},
        {"TRACE {From 1E300,-1E300,0} {To 1E300,NaN,0} {TraceActors True}", "TRC",
         "{From 1000000.00,-1000000.00,0.00} {To 1000000.00,0.00,0.00} {Result True}"},
        {"GETPATH {Id b} {Location 1E300,0,0}", "SPTH", "{MessageId b}"},
    };
    struct process arena = START_ARENA("--seed=1");
    const int fd = join_at(process_await_port(&arena), WEST_OF_BARRIER);

    for (size_t i = 0; i < COUNT_OF(exchanges); i++) {
        command(fd, exchanges[i][0]);
        const char *const reply = await(fd, exchanges[i][1]);
        assert_contains(reply, exchanges[i][2]);
    }
    peer_expect(fd, SPAN("EPTH\r\n"));
    stop(&arena, fd);
}

TEST(lava_kills_and_nobody_is_credited)
{
    struct process arena = START_ARENA("--seed=1");
    const int fd = join_at(process_await_port(&arena), "0.00,-512.00,-84.00");

    command(fd, "MOVE {FirstLocation " IN_THE_LAVA "}");
    const char *const death = await(fd, "DIE");
    assert_contains(death, "{Killer None} {DamageType Engine.FellLava}");
    assert_contains(death, "{CausedByWorld True}");
    peer_expect(fd, SPAN("SPW\r\n"));
    assert_contains(await(fd, "PLS"), "{Score -1} {Deaths 1}");
    stop(&arena, fd);
}

TEST(a_bot_that_respawns_itself_dies_with_no_killer)
{
    struct process arena = START_ARENA("--wait-for=2");
    const uint16_t port = process_await_port(&arena);
    const int victim = join(port, "Ada");
    const int witness = join(port, "Bo");

    await(victim, "SPW");
    command(victim, "RESPAWN");
    assert_contains(await(victim, "DIE"), "DIE {Killer None}");
    assert_contains(await(witness, "KIL"),
                    "KIL {Id DM-Arena.RemoteBot1} {KilledPawn DM-Arena.GBxPawn} {Killer None}");
    close(victim);
    stop(&arena, witness);
}

TEST_EACH(a_bad_option_is_named, index, 5)
{
    static const char *const cases[][2] = {
        {"--speed=0", "--speed: '0' is no number"},
        {"--seconds=soon", "--seconds: 'soon' is no whole number"},
        {"--natives=64", "room for 64 players"},
        {"--bots=2", "--bots needs --transcript"},
        {"--password=a}b", "--password: "},
    };
    const struct outcome outcome = RUN(build_path("arena"), "--listen=0", cases[index][0]);

    assert_contains(expect_status(outcome, 2).err, cases[index][1]);
}
