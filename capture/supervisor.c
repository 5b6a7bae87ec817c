#include "capture/supervisor.h"

#include <sys/random.h>
#include <sys/socket.h>

#include "lib/bot/failure.h"
#include "lib/bot/lockstep.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { OVERRUNS_TO_GIVE_UP = 3 };

/* The game does not wait, so neither can we for long. */
static const int64_t LONGEST_HOLD_US = SECOND;
static const int64_t TIME_TO_DRAIN_US = SECOND;

struct ward {
    struct escort *escort;
    struct dialogue dialogue;
    struct lockstep lockstep;
    int64_t held_since_us;
    int overruns; /* in a row */
    uint64_t bytes_read;
    int64_t last_read_us;
    bool is_open;
};

struct escort {
    struct bot_options options;
    struct bot_launch launch;
    struct bot *bot;
    ARRAY(struct ward *) wards;
    const struct ward *suspect; /* the one to tell about if the bot fails */
    int64_t clock_offset_us;    /* from monotonic time to the bot's */
    int64_t alone_since_us;     /* when it started, or when a connection of its last ended */
    int64_t ended_at_us;
    bool was_dismissed; /* the last ending was not its own doing */
    bool was_refused;
    bool has_spoken;
    struct failure failure;
};

static void choose_dice(const struct bot_options *options, struct bot_launch *launch)
{
    uint32_t seed = 0;

    launch->controls = options->controls;
    if (options->seed != BOT_UNSET) {
        launch->seed = options->seed;
        launch->clock_origin_us = bot_clock_origin_for(options->seed);
        return;
    }
    launch->clock_origin_us = clock_unix_us();
    launch->seed = getrandom(&seed, sizeof seed, 0) > 0 ? seed : launch->clock_origin_us;
}

struct escort *escort_start(const struct bot_options *options, const struct route *routes,
                            size_t route_count, struct error *error)
{
    struct escort *const escort = xcalloc(1, sizeof *escort);

    escort->options = *options;
    escort->options.shows_output = true;
    escort->alone_since_us = clock_monotonic_us();
    for (size_t role = 0; role < ROLE_COUNT && role < route_count; role++)
        escort->launch.addresses[role] = &routes[role].bound;
    choose_dice(options, &escort->launch);
    escort->bot = bot_start(&escort->options, &escort->launch, error);
    if (escort->bot != NULL)
        return escort;
    free(escort);
    return NULL;
}

struct ward *escort_claim(struct escort *escort, int client_fd, struct connection *connection)
{
    if (!bot_owns_connection(escort->bot, client_fd))
        return NULL;
    /* Its clock starts with its first real connection; a script may probe the port before. */
    if (!escort->has_spoken && (escort->wards.count == 0 || !ARRAY_LAST(&escort->wards)->is_open))
        escort->clock_offset_us = escort->launch.clock_origin_us - connection->start_us;
    connection->clock_origin_us = connection->start_us + escort->clock_offset_us;
    connection->seed = escort->launch.seed;
    connection->controls = escort->launch.controls;

    struct ward *const ward = xmalloc(sizeof *ward);
    *ward = (struct ward){
        .escort = escort,
        .lockstep = {.bot = escort->bot,
                     .options = &escort->options,
                     .dialogue = &ward->dialogue,
                     .fd = client_fd},
        .last_read_us = connection->start_us,
        .is_open = true,
    };
    ARRAY_PUSH(&escort->wards, ward);
    escort->suspect = ward;
    escort->was_dismissed = false;
    return ward;
}

static bool is_in_lockstep(const struct ward *ward)
{
    return (ward->escort->options.controls & CONTROL_LOCKSTEP) &&
           ward->overruns < OVERRUNS_TO_GIVE_UP;
}

bool ward_is_ready(struct ward *ward, int64_t *retry_us)
{
    const int64_t now_us = clock_monotonic_us();

    if (!is_in_lockstep(ward))
        return true;
    if (ward->held_since_us == 0)
        ward->held_since_us = now_us;
    if (lockstep_is_ready(&ward->lockstep, true, retry_us))
        ward->overruns = 0;
    else if (now_us - ward->held_since_us < LONGEST_HOLD_US)
        return false;
    else if (++ward->overruns == OVERRUNS_TO_GIVE_UP)
        log_warning("the bot does not fall idle, so it plays on without lockstep; a replay may "
                    "differ from this run");
    ward->held_since_us = 0;
    return true;
}

size_t ward_step_size(const struct ward *ward, int server_fd, char *scratch, size_t capacity)
{
    const ssize_t size = is_in_lockstep(ward) ? recv(server_fd, scratch, capacity, MSG_PEEK) : 0;

    return size > 0 ? lockstep_step_size(&ward->lockstep, (struct span){scratch, (size_t)size})
                    : capacity;
}

void ward_pass(struct ward *ward, enum side side, struct span bytes, int64_t now_us)
{
    if (side == SIDE_CLIENT) {
        ward->escort->has_spoken = true;
        dialogue_heard(&ward->dialogue, bytes);
        return;
    }
    bot_set_clock(ward->escort->bot, now_us + ward->escort->clock_offset_us);
    dialogue_sent(&ward->dialogue, bytes);
}

void ward_end(struct ward *ward, const char *ended_by, const char *ending)
{
    struct escort *const escort = ward->escort;

    ward->is_open = false;
    escort->alone_since_us = clock_monotonic_us();
    escort->was_dismissed = strcmp(ended_by, side_name(SIDE_CLIENT)) != 0;
    escort->was_refused = strcmp(ending, ENDING_REFUSED) == 0;
    if (escort->failure.kind == FAILURE_NONE)
        escort->suspect = ward;
}

/* A bot that leaves its input unread for the whole timeout is not coming back. */
static void check_pulse(struct ward *ward, int64_t now_us)
{
    struct escort *const escort = ward->escort;
    const uint64_t unread = lockstep_unread_bytes(&ward->lockstep);
    const uint64_t bytes_read = ward->dialogue.bytes_sent - unread;

    if (unread == 0 || bytes_read != ward->bytes_read)
        ward->last_read_us = now_us;
    ward->bytes_read = bytes_read;
    if (now_us - ward->last_read_us < escort->options.timeout_us)
        return;
    escort->suspect = ward;
    escort->failure = (struct failure){
        .kind = bot_activity(escort->bot) == ACTIVITY_RUNNING ? FAILURE_SPUN : FAILURE_HUNG,
        .waited_us = escort->options.timeout_us,
    };
}

bool escort_is_over(struct escort *escort)
{
    const int64_t now_us = clock_monotonic_us();
    bool is_connected = false;

    for (size_t i = 0; i < escort->wards.count; i++) {
        is_connected |= escort->wards.items[i]->is_open;
        if (escort->wards.items[i]->is_open)
            check_pulse(escort->wards.items[i], now_us);
    }
    if (bot_has_ended(escort->bot)) {
        if (escort->ended_at_us == 0)
            escort->ended_at_us = now_us;
        return !is_connected || now_us - escort->ended_at_us >= TIME_TO_DRAIN_US;
    }
    if (escort->wards.count > 0)
        return escort->failure.kind != FAILURE_NONE ||
               (!is_connected && now_us - escort->alone_since_us >= escort->options.timeout_us);
    if (now_us - escort->alone_since_us < escort->options.connect_timeout_us)
        return false;
    escort->failure = (struct failure){.kind = FAILURE_NEVER_CONNECTED,
                                       .waited_us = escort->options.connect_timeout_us};
    return true;
}

static void judge_exit(struct escort *escort)
{
    const int status = bot_wait_status(escort->bot);
    /* Once the server has closed, how the bot ends says nothing. */
    const bool is_excused = escort->was_dismissed && escort->alone_since_us <= escort->ended_at_us;

    if (escort->wards.count == 0 || (status != 0 && !is_excused))
        escort->failure = (struct failure){
            .kind = escort->wards.count == 0 ? FAILURE_NEVER_CONNECTED : FAILURE_CRASHED,
            .has_exited = true,
            .wait_status = status,
        };
}

bool escort_finish(struct escort *escort)
{
    static const struct dialogue nothing_seen;
    struct buffer report = {0};

    if (bot_stop(escort->bot, 0) && escort->ended_at_us != 0)
        judge_exit(escort);
    if (escort->failure.kind != FAILURE_NONE) {
        log_clear_status();
        failure_append_report(&escort->failure,
                              escort->suspect ? &escort->suspect->dialogue : &nothing_seen,
                              escort->bot, &report);
        buffer_flush(&report, stderr);
    }
    const bool is_fine = escort->failure.kind == FAILURE_NONE && !escort->was_refused;
    buffer_free(&report);
    for (size_t i = 0; i < escort->wards.count; i++) {
        dialogue_free(&escort->wards.items[i]->dialogue);
        free(escort->wards.items[i]);
    }
    free(escort->wards.items);
    bot_free(escort->bot);
    free(escort);
    return is_fine;
}
