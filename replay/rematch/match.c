#include "replay/rematch/match.h"

#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/server/pace.h"
#include "replay/server/recording.h"

enum {
    USUAL_SECONDS = 600,      /* for a tape with no time limit */
    FEWEST_SECONDS_LEFT = 60, /* after a moment near the end of the tape's match */
};

struct match_bot {
    struct playback playback;
    char *command[4]; /* of one that --against names */
};

struct match {
    const struct match_request *request;
    const struct match_plan *plan;
    struct game_server *server;
    struct simulated_game *game;
    double seconds; /* that it is meant to last */
    size_t bot_count;
    struct match_bot *bots;
    struct bot_part *parts;
    bool has_begun;
    struct match_score first_score; /* which a recorded part has left */
};

struct match_request match_request_new(const struct match_plan *plan, const struct bot_options *bot,
                                       int64_t seed)
{
    return (struct match_request){
        plan, seed,
        .play = {.speed = SPEED_DEFAULT, .is_quiet = true, .faults = NO_FAULTS, .bot = *bot}};
}

static struct game_settings choose_settings(const struct match_plan *plan, int64_t seed)
{
    struct game_settings settings = game_settings_of(plan->scenario);
    const int64_t time_us = plan->options.time_us;

    settings.seed = (uint64_t)seed;
    if (time_us > 0 || settings.rules.seconds == 0) {
        settings.rules.seconds = time_us > 0 ? clock_seconds(time_us) : USUAL_SECONDS;
        settings.rules.has_overtime = false;
    }
    return settings;
}

static void add_opponents(struct match *match)
{
    const struct connection_group *const group = &match->plan->group;
    int64_t *const own = xcalloc(group->connections.count, sizeof *own);

    for (size_t i = 0; i < group->connections.count; i++)
        own[i] = group->connections.items[i].id;
    game_server_add_opponents(match->server, (int)match->plan->options.opponents, own,
                              group->connections.count);
    free(own);
}

static void after_handover(void *context, struct game_server *server)
{
    struct match *const match = context;
    const struct match_options *const options = &match->plan->options;

    if (options->opponents != OPPONENTS_OF_THE_TAPE)
        game_server_set_opponents(server, (int)options->opponents);
    if (options->time_us == 0)
        match->seconds =
            greater(FEWEST_SECONDS_LEFT, lesser(match->seconds, game_server_seconds_left(server)));
    game_server_play_on(server, match->seconds, options->time_us == 0);
}

static void before_tick(void *context, struct game_server *server, int64_t time_us)
{
    struct match *const match = context;
    const struct match_request *const request = match->request;

    if (!match->has_begun && seat_has_joined(match->game->seats)) {
        match->has_begun = true;
        match->first_score = match_score_now(match->game);
    }
    if (request->shows_progress && !game_server_is_waiting(server))
        log_progress("playing: %s of %s", match_duration(server->seconds_run).text,
                     match_duration(match->seconds).text);
    if (request->vary != NULL)
        request->vary(request->context, server, time_us);
    /* Overtime in which nobody scores, or a pause that a bot never lifts, would last for ever. */
    if (server->seconds_run > 2 * match->seconds + FEWEST_SECONDS_LEFT)
        game_server_end(server);
}

static struct playback open_new_playback(const struct match *match)
{
    const struct match_plan *const plan = match->plan;

    return (struct playback){
        .run = {.start_us = clock_later(plan->moment_us, 0),
                .clock_origin_us = DEFAULT_CLOCK_ORIGIN_US,
                .seed = DEFAULT_SEED},
        .setup = run_setup_new(run_settings_new()),
        .route_count = ROUTE_CONTROL + 1,
        .group = &plan->group,
    };
}

/* The bot keeps the tape's seed and clock, so that an unchanged one gets there as it did. */
static struct playback open_replay(const struct match_plan *plan)
{
    struct playback playback =
        playback_open(plan->tape, &plan->group, (struct window){0, plan->moment_us});
    struct run_setup *const setup = &playback.setup;

    while (setup->slips.count > 0 && ARRAY_LAST(&setup->slips).time_us > plan->moment_us + 1)
        setup->slips.count--;
    setup->settings.is_derived = setup->settings.is_opponent = false;
    playback.ignores_timings = true;
    if (playback.route_count <= ROUTE_CONTROL)
        playback.route_count = ROUTE_CONTROL + 1;
    return playback;
}

static void prepare_first_bot(const struct match *match, struct bot_part *part)
{
    const struct match_request *const request = match->request;
    const bool has_replay = match->plan->moment_us != NO_MOMENT;

    *part->playback = has_replay ? open_replay(match->plan) : open_new_playback(match);
    part->playback->setup.settings.is_derived = request->vary != NULL;
    part->endpoint = request->endpoint;
    part->options.computes_paths = has_replay;
    part->options.bot.seed = has_replay ? BOT_UNSET : request->seed;
}

/* Two copies of one program must not throw the same dice, so each has a seed of its own. */
static void prepare_opponent(const struct match *match, size_t index, struct bot_part *part)
{
    char **const command = match->bots[index].command;
    struct rng rng = {(uint64_t)match->request->seed << 8 | index};

    command[0] = xstrdup("sh");
    command[1] = xstrdup("-c");
    command[2] = xstrdup(match->plan->options.against[index - 1]);
    *part->playback = open_new_playback(match);
    part->playback->setup.settings.is_opponent = true;
    part->options.logs_commands = false;
    part->options.bot.command = command;
    part->options.bot.seed = (uint32_t)rng_next(&rng);
}

static void open_match(struct match *match, struct writer *writer)
{
    const struct match_request *const request = match->request;
    const struct match_plan *const plan = match->plan;
    const bool has_replay = plan->moment_us != NO_MOMENT;

    match->server = game_server_new(plan->scenario, choose_settings(plan, request->seed));
    match->seconds = match->server->settings.rules.seconds;
    if (!has_replay)
        add_opponents(match);
    match->game = simulated_game_new((struct simulated_game_options){
        .server = match->server,
        .seat_count = match->bot_count,
        .start_us = clock_later(plan->moment_us, 0),
        .may_leave = request->vary == NULL,
        .handover = has_replay
                        ? handover_new(plan->tape, &plan->group, plan->moment_us, match->server)
                        : NULL,
        .after_handover = after_handover,
        .before_tick = before_tick,
        .context = match,
    });
    match->bots = xcalloc(match->bot_count, sizeof *match->bots);
    match->parts = xcalloc(match->bot_count, sizeof *match->parts);
    for (size_t i = 0; i < match->bot_count; i++) {
        struct bot_part *const part = &match->parts[i];

        *part = (struct bot_part){&match->bots[i].playback, .options = request->play};
        part->options.writer = writer;
        if (i == 0)
            prepare_first_bot(match, part);
        else
            prepare_opponent(match, i, part);
        part->playback->setup.settings.is_simulated = true;
        part->playback->seat = &match->game->seats[i];
    }
}

static void close_match(struct match *match)
{
    for (size_t i = 0; i < match->bot_count; i++) {
        bot_run_free(&match->parts[i].outcome);
        playback_close(&match->bots[i].playback);
        for (char **word = match->bots[i].command; *word != NULL; word++)
            free(*word);
    }
    free(match->parts);
    free(match->bots);
    simulated_game_free(match->game);
    game_server_free(match->server);
}

static bool play(const struct match_request *request, struct writer *writer,
                 struct match_outcome *outcome, struct error *error)
{
    struct match match = {request, request->plan,
                          .bot_count = 1 + request->plan->options.against_count};

    open_match(&match, writer);
    const int64_t grace_us = bot_run_least_grace_us(&request->play.bot);
    const bool ok = bot_parts_play(match.parts, match.bot_count, grace_us, error) &&
                    (request->play.bot.command == NULL || interrupt_check(error));

    outcome->has_tape = ok && request->path != NULL && writer_end_us(writer) >= 0;
    if (ok) {
        const struct match_score last = match_score_now(match.game);

        match_outcome_fill(outcome, match.game, match.parts, request->path);
        outcome->score = (struct match_score){last.lead - match.first_score.lead,
                                              last.deaths - match.first_score.deaths};
    }
    if (request->first_bot != NULL) {
        *request->first_bot = match.parts[0].outcome.bot;
        match.parts[0].outcome.bot = (struct bot_outcome){0};
    }
    close_match(&match);
    return ok;
}

bool match_play(const struct match_request *request, struct match_outcome *outcome,
                struct error *error)
{
    const struct match_plan *const plan = request->plan;
    const bool reads_tape = plan->moment_us != NO_MOMENT;
    struct writer *const writer = request->path != NULL
                                      ? recording_open_tape(request->path, false, error)
                                      : request->play.writer;

    *outcome = (struct match_outcome){.seed = request->seed};
    if (request->path != NULL && writer == NULL)
        return false;
    const bool ok =
        (!reads_tape || tape_open_file(plan->tape, error)) && play(request, writer, outcome, error);

    if (reads_tape)
        tape_close_file(plan->tape);
    if (outcome->has_tape)
        return writer_close(writer, error);
    if (request->path != NULL)
        writer_abandon(writer);
    return ok;
}
