/*
 * fragile_bot BUG...: a bot with those of its bugs switched on, none of which an ordinary match
 * shows. With "strict" it fails at anything that the real server would not send.
 */
#include <unistd.h>

#include "lib/protocol/frame_position.h"
#include "lib/protocol/message.h"
#include "lib/protocol/splitter.h"
#include "lib/protocol/vocabulary.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/programs/game.h"

static char **bugs;
static int game;
static struct frame_position frames;
static bool is_dead;
static bool is_paused;
static char chased[256]; /* the id of a player in the last batch */
static char gone[256];   /* of the last that has left */
static int open_paths;
static int64_t asked_in;
static int path_size;
static int deaths;

static bool has_bug(const char *bug)
{
    for (char **each = bugs; *each != NULL; each++)
        if (strcmp(*each, bug) == 0)
            return true;
    return false;
}

static void trip(const char *bug, bool condition)
{
    if (condition && has_bug(bug)) {
        fprintf(stderr, "planted: %s\n", bug);
        abort();
    }
}

static bool has(struct span line, const char *name, const char *wanted)
{
    struct span value;

    return message_find(line, span_of(name), &value) &&
           (wanted == NULL || span_equal(value, span_of(wanted)));
}

static bool has_known_attributes(enum message_type type, struct span line)
{
    const struct vocabulary_entry *const entry = vocabulary_find(SIDE_SERVER, type, ON_BOT);
    struct known_attribute known;

    for (struct attribute each; entry != NULL && message_next_attribute(&line, &each);)
        if (!vocabulary_find_attribute(entry, each.name, &known))
            return false;
    return entry != NULL;
}

static void check_story(enum message_type type, struct span line)
{
    const bool is_of_batch = type == GB_SLF || type == GB_END;

    trip("strict", !has_known_attributes(type, line));
    trip("strict", type == GB_BEG && (is_dead || is_paused || frames.depth > 0));
    trip("strict", is_of_batch && !frames.is_in_batch);
    trip("strict", (type == GB_DIE && is_dead) || (type == GB_SPW && deaths > 0 && !is_dead));
    trip("strict", gone[0] != '\0' && (has(line, "Id", gone) || has(line, "Killer", gone)));
    trip("strict", (type == GB_DAM || type == GB_DIE) && has(line, "WeaponName", NULL));
    trip("strict", type == GB_VMS && span_contains(message_value(line, SPAN("Text")), SPAN("{")));
    trip("strict", open_paths == 0 ? type == GB_SPTH : frames.batch > asked_in + 12);
    trip("strict", (type == GB_IPTH || type == GB_EPTH) && frames.depth != 1);
}

static void trip_on_line(enum message_type type, struct span line)
{
    trip("instigator", type == GB_DAM && !has(line, "Instigator", NULL));
    trip("killer", type == GB_KIL && has(line, "Killer", "None"));
    trip("leaver", type == GB_LEFT && has(line, "Id", chased));
    trip("path", type == GB_EPTH && path_size == 0);
    trip("pause", type == GB_RESUMED);
    trip("restart", type == GB_GAMERESTART);
    trip("name", type == GB_PLR && span_contains(line, SPAN("{Name {")));
    trip("ammo", type == GB_SLF && has(line, "PrimaryAmmo", "0"));
    trip("second-death", type == GB_DIE && deaths == 1);
    trip("flag", type == GB_FLG && has(line, "Holder", NULL));
    trip("seed", type == GB_INITED && rng_below(&(struct rng){(uint64_t)time(NULL)}, 4) == 3);
}

static void answer(enum message_type type)
{
    if (type == GB_HELLO_BOT)
        dprintf(game, "READY\r\n");
    if (type == GB_EHS)
        dprintf(game, "INIT {Name Fragile}\r\n");
    /* Fewer batches make a run cheaper, but an empty weapon is put away within a second. */
    if (type == GB_INITED && !has_bug("strict") && !has_bug("ammo"))
        dprintf(game, "CONF {VisionTime 1}\r\n");
    if (type == GB_RESUMED && has_bug("quitter"))
        exit(0);
    if (type == GB_DIE)
        dprintf(game, "MESSAGE {Text ouch}\r\n");
    /* After a death it asks at other times than the tape has. */
    if (type == GB_END && frames.batch % 5 == 1 + deaths % 4 && open_paths == 0) {
        dprintf(game, "GETPATH {Id P%d} {Location 700,0,%d}\r\n", (int)frames.batch, deaths);
        open_paths++;
        asked_in = frames.batch;
    }
}

static void take_line(struct span line)
{
    const enum message_type type = message_type(line);

    check_story(type, line);
    trip_on_line(type, line);
    frame_position_note(&frames, line);
    is_dead = type == GB_DIE || (is_dead && type != GB_SPW);
    is_paused = type == GB_PAUSED || (is_paused && type != GB_RESUMED);
    if (type == GB_PLR || type == GB_BEG)
        span_copy(message_value(line, SPAN("Id")), chased, sizeof chased);
    if (type == GB_LEFT)
        span_copy(message_value(line, SPAN("Id")), gone, sizeof gone);
    path_size = type == GB_SPTH ? 0 : path_size + (type == GB_IPTH);
    open_paths -= type == GB_SPTH;
    deaths += type == GB_DIE;
    answer(type);
}

int main(int argc, char **argv)
{
    static char bytes[1 << 16];
    struct splitter splitter = {.side = SIDE_SERVER};
    ssize_t size = 0;

    bugs = argv + (argc > 0);
    game = connect_to_game(NULL);
    while ((size = read(game, bytes, sizeof bytes)) > 0) {
        struct span rest = {bytes, (size_t)size};
        const int64_t batch = frames.batch;

        /* It then never answers the greeting, or the description. */
        if (has_bug("forgetful") && frames.batch == 0 && splitter_partial(&splitter).size > 0)
            for (;;)
                if (read(game, bytes, sizeof bytes) <= 0)
                    return 0;
        trip("split", splitter_partial(&splitter).size > 0);
        for (struct span line; splitter_next(&splitter, &rest, &line);)
            take_line(line);
        trip("burst", frames.batch > batch + 1);
    }
    trip("drop", size < 0);
    splitter_free(&splitter);
    return 0;
}
