/* The sample bot, against the arena and against a server that the test plays. */
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/peer.h"
#include "tests/support/process.h"

#define HANDSHAKE                                                                                  \
    "HELLO_BOT\r\n"                                                                                \
    "ITC {PickupType XPickups.HealthPack} {ItemCategory Health}\r\n"                               \
    "SINV\r\nINV {Id Pack} {Location 900,0,0} {Type XPickups.HealthPack}\r\nEINV\r\n"              \
    "EHS\r\nINITED\r\nSPW\r\n"

#define ENEMY "PLR {Id Foe} {Location 0,600,0}\r\n"

/* One in which the bot stands at the origin. */
static const char *batch(double time, int health, const char *in_sight)
{
    return format(
        "BEG {Time %.2f}\r\nSLF {Location 0,0,0} {Health %d} {PrimaryAmmo 9}\r\n%sEND\r\n", time,
        health, in_sight);
}

/* Everything that a bot with that option sends in answer to the messages. */
static const char *answers_to(const char *messages, const char *option)
{
    uint16_t port = 0;
    const int listener = peer_listen(&port);
    struct process bot = START(build_path("sample-bot"), option, "127.0.0.1", format("%u", port));
    const int fd = peer_accept(listener);

    peer_send(fd, span_of(messages));
    shutdown(fd, SHUT_WR);
    const char *const answers = peer_read_all(fd).data;
    expect_status(process_wait(&bot), 0);
    close(fd);
    close(listener);
    return answers;
}

TEST(it_joins_under_its_name)
{
    ck_assert_str_eq(answers_to(HANDSHAKE, "--name=Ada"), "READY\r\nINIT {Name Ada}\r\n");
}

TEST(it_follows_a_path_and_jumps_once_it_is_stuck)
{
    const char *const walk = format(
        HANDSHAKE "%sSPTH\r\nIPTH {Location 400,0,0}\r\nIPTH {Location 900,0,0}\r\nEPTH\r\n%s",
        batch(0.25, 100, ""), batch(3.5, 100, ""));
    const char *const answers = answers_to(walk, "--name=Ada");

    assert_contains(answers, "GETPATH {Id Path1} {Location 900.00,0.00,0.00}\r\n");
    assert_contains(answers,
                    "MOVE {FirstLocation 400.00,0.00,0.00} {SecondLocation 900.00,0.00,0.00}\r\n");
    assert_lacks(answers, "JUMP");
    const char *const later = answers_to(format("%s%s", walk, batch(4.5, 100, "")), "--name=Ada");
    assert_contains(later, "JUMP\r\n");
}

TEST(it_fights_unless_its_health_is_below_the_limit)
{
    const char *const meeting = format(HANDSHAKE "%s", batch(1, 50, ENEMY));
    const char *const bold = answers_to(meeting, "--retreat-below=50");
    const char *const timid = answers_to(meeting, "--retreat-below=51");

    assert_contains(bold, "SHOOT {Target Foe}\r\nMOVE ");
    assert_contains(timid, "SHOOT {Target Foe}\r\nGETPATH ");
}

TEST(it_shoots_explosive_ammo_beside_an_enemy)
{
    const char *const sight =
        ENEMY "INV {Id Box} {Location 90,600,0} {Type ExplosiveAmmo.ExplosiveFlakAmmoPickup}\r\n";
    const char *const answers =
        answers_to(format(HANDSHAKE "%s", batch(1, 100, sight)), "--name=A");

    assert_contains(answers, "SHOOT {Location 90.00,600.00,0.00}\r\n");
}

TEST(bots_play_a_match_to_its_end_with_the_address_from_the_environment)
{
    struct process arena = START(build_path("arena"), "--listen=0", "--seconds=10", "--speed=50",
                                 "--wait-for=2", "--password=sesame");

    setenv("GBTAPE_HOST", "127.0.0.1", 1);
    setenv("GBTAPE_PORT", format("%u", process_await_port(&arena)), 1);
    const struct outcome stranger = RUN(build_path("sample-bot"));
    assert_contains(expect_status(stranger, 2).err, "the server wants the right --password");

    struct process first = START(build_path("sample-bot"), "--password=sesame");
    expect_status(RUN(build_path("sample-bot"), "--password=sesame"), 0);
    expect_status(process_wait(&first), 0);
    expect_status(process_wait(&arena), 0);
}

TEST(a_bad_port_is_named)
{
    const struct outcome outcome = RUN(build_path("sample-bot"), "127.0.0.1", "70000");

    assert_contains(expect_status(outcome, 2).err, "not '70000'");
}
