/* Whole matches, as `arena --transcript` writes them. */
#include "lib/protocol/message.h"
#include "lib/util/parse.h"
#include "tests/support/process.h"

#define SIMULATE(...) expect_status(RUN(build_path("arena"), "--transcript=-", __VA_ARGS__), 0).out

struct row {
    double seconds;
    struct span line;
};

static bool next_row(struct span *rest, struct row *row)
{
    struct span seconds;
    struct span skipped;

    if (!span_cut(rest, '\n', &row->line))
        return false;
    span_cut(&row->line, '\t', &seconds);
    span_cut(&row->line, '\t', &skipped);
    span_cut(&row->line, '\t', &skipped);
    if (!parse_number(seconds, &row->seconds))
        ck_abort_msg("a bad row before %.*s", SPAN_ARGS(row->line));
    return true;
}

/* Counts the lines of a type that hold the text. */
static size_t count_lines(const char *transcript, enum message_type type, const char *text)
{
    struct span rest = span_of(transcript);
    size_t count = 0;

    for (struct row row; next_row(&rest, &row);)
        count += message_type(row.line) == type && span_contains(row.line, span_of(text));
    return count;
}

TEST(the_seed_alone_decides_a_match)
{
    const char *const first = SIMULATE("--seconds=20", "--seed=5");

    expect_status(RUN(build_path("arena"), "--transcript=a.tsv", "--seconds=20", "--seed=5"), 0);
    assert_same_bytes(read_file("a.tsv"), span_of(first));
    ck_assert(strcmp(SIMULATE("--seconds=20", "--seed=6"), first) != 0);
}

TEST(rows_are_in_time_order_and_follow_the_speed)
{
    const char *const transcript = SIMULATE("--seconds=20", "--speed=2", "--bots=3");
    struct span rest = span_of(transcript);
    double latest = 0;
    size_t out_of_order = 0;

    for (struct row row; next_row(&rest, &row);) {
        out_of_order += row.seconds < latest;
        latest = row.seconds;
    }
    ck_assert_uint_eq(out_of_order, 0);
    ck_assert_double_eq_tol(latest, 10, 0.2);
    ck_assert_uint_eq(count_lines(transcript, GB_FIN, "FIN"), 3);
}

TEST(natives_play_without_a_connection)
{
    const char *const transcript =
        SIMULATE("--seconds=120", "--bots=1", "--natives=4", "--password=sesame");

    ck_assert_uint_eq(count_lines(transcript, GB_HELLO_BOT, "HELLO"), 1);
    ck_assert_uint_gt(count_lines(transcript, GB_DIE, "{Killer DM-Arena.GBxBot"), 0);
    ck_assert_uint_gt(count_lines(transcript, GB_KIL, "{Id DM-Arena.GBxBot"), 0);
}

TEST(each_bot_is_told_only_its_share)
{
    const char *const transcript = SIMULATE("--seconds=180", "--bots=4");
    const size_t kills = count_lines(transcript, GB_KIL, "Killer");
    const size_t wounds = count_lines(transcript, GB_DAM, "Damage");
    const size_t kills_seen = count_lines(transcript, GB_KIL, "DamageType");
    const size_t wounds_seen = count_lines(transcript, GB_DAM, "Instigator");

    ck_assert_uint_eq(kills, 3 * count_lines(transcript, GB_DIE, "DamageType"));
    ck_assert(kills_seen > 0 && kills_seen < kills);
    ck_assert(wounds_seen > 0 && wounds_seen < wounds);
    ck_assert_uint_eq(count_lines(transcript, GB_DIE, "{Id "), 0);
    ck_assert_uint_eq(count_lines(transcript, GB_HIT, "CausedByWorld"), 0);
}

TEST(the_dead_get_no_batches_and_no_hits)
{
    struct span rest = span_of(SIMULATE("--seconds=180", "--bots=1", "--natives=6"));
    bool is_alive = false;
    size_t deaths = 0;
    size_t told_while_dead = 0;

    for (struct row row; next_row(&rest, &row);) {
        const enum message_type type = message_type(row.line);

        if (type == GB_SPW || type == GB_DIE)
            is_alive = type == GB_SPW;
        deaths += type == GB_DIE;
        told_while_dead += !is_alive && (type == GB_BEG || type == GB_UPD || type == GB_HIT);
    }
    ck_assert_uint_gt(deaths, 3);
    ck_assert_uint_eq(told_while_dead, 0);
}

TEST(every_weapon_hits_and_only_the_mutator_explodes_ammo)
{
    static const char *const weapons[] = {"AssaultBullet", "MinigunBullet", "ShockBeam",
                                          "SniperShot",    "LinkPlasma",    "FlakChunk",
                                          "Rocket"};
    const char *const plain = SIMULATE("--seconds=240", "--bots=6");
    const char *const explosive = SIMULATE("--seconds=240", "--bots=6", "--explosive-ammo");

    for (size_t i = 0; i < COUNT_OF(weapons); i++)
        ck_assert_msg(count_lines(plain, GB_HIT, weapons[i]) > 0, "no hit by %s", weapons[i]);
    assert_lacks(plain, "Explosive");
    /* Only a box of flak ammo deals this. */
    assert_lacks(plain, "DamTypeFlakShell");
    ck_assert_uint_gt(count_lines(explosive, GB_DAM, "DamTypeFlakShell"), 0);
    ck_assert_uint_eq(count_lines(explosive, GB_MUT, "MutExplosiveAmmo"), 6);
}

TEST(a_transcript_that_cannot_be_written_is_an_error)
{
    const struct outcome outcome = RUN(build_path("arena"), "--transcript=/dev/full");

    assert_contains(expect_status(outcome, 2).err, "cannot write /dev/full: No space left");
}
