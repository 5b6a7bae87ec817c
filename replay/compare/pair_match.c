#include "replay/compare/pair_match.h"

#include <math.h>
#include <unistd.h>

#include "lib/tape/write/cut.h"
#include "lib/util/interrupt.h"
#include "replay/rematch/match.h"
#include "replay/server/pace.h"

/* The base's own matches go otherwise, so only this shows whether it has the same bug. */
static bool does_base_fail_alike(const struct compare_options *options, const char *path,
                                 const struct failure *failure)
{
    const struct connection_group_rules rules = {.is_for_a_bot = true};
    struct play_options play = {.speed = SPEED_DEFAULT,
                                .is_quiet = true,
                                .faults = NO_FAULTS,
                                .bot = options->bots[BASE_BOT]};
    connection_group_list groups = {0};
    struct error ignored;
    struct tape *const tape = tape_open_quietly(path, &ignored);
    bool is_alike = false;

    play.bot.seed = BOT_UNSET; /* it is on the tape */
    play.bot.skips_stacks = true;
    if (tape != NULL &&
        connection_groups_choose(tape, &(struct choice){0}, rules, &groups, &ignored)) {
        struct playback playback = playback_open(tape, &groups.items[0], WHOLE_WINDOW);
        struct bot_run run;

        is_alike = bot_run_play(&playback, NULL, bot_run_least_grace_us(&play.bot), &play, &run,
                                &ignored) &&
                   failures_are_alike(&run.bot.failure, failure);
        bot_run_free(&run);
        playback_close(&playback);
    }
    connection_groups_free(&groups);
    tape_close(tape);
    return is_alike;
}

/* The figures of a situation must leave out the recorded part before it. */
static bool read_figures_from(const struct compare_options *options, const char *path,
                              int64_t moment_us, match_figure_list *figures, struct error *error)
{
    if (moment_us == NO_MOMENT)
        return options->read_figures(path, options->figure, figures, error);
    char *const piece = xasprintf("%s.piece", path);
    struct tape *const tape = tape_open(path, error);
    bool ok =
        tape != NULL && cut_save(tape, 0, (struct window){moment_us, NEVER}, piece, error) > 0;

    tape_close(tape);
    ok = ok && options->read_figures(piece, options->figure, figures, error);
    unlink(piece);
    free(piece);
    return ok;
}

static bool study(const struct compare_options *options, const struct match_plan *plan, char *path,
                  enum compared_bot bot, struct match_outcome *outcome, struct error *error)
{
    const bool has_failed = outcome->failure.kind != FAILURE_NONE;
    const bool has_figures = !has_failed && outcome->has_tape;
    match_figure_list figures = {0};

    if (options->figure == NULL || !has_figures)
        ARRAY_PUSH(&figures,
                   (struct match_figure){.value = has_figures ? outcome->score.lead : NAN});
    const bool ok =
        !has_figures || read_figures_from(options, path, plan->moment_us, &figures, error);

    buffer_push(&outcome->extra, (char)(bot == NEW_BOT && has_failed && outcome->failed_bot == 0 &&
                                        outcome->has_tape &&
                                        does_base_fail_alike(options, path, &outcome->failure)));
    buffer_append(&outcome->extra, (struct span){(const char *)figures.items,
                                                 figures.count * sizeof *figures.items});
    free(figures.items);
    return ok && interrupt_check(error);
}

/* Nothing can be learnt without the base, or without a bot of --against. */
static bool check_start(enum compared_bot bot, const struct match_outcome *outcome,
                        struct error *error)
{
    struct buffer cause = {0};

    if (outcome->failure.kind != FAILURE_NEVER_CONNECTED ||
        (bot == NEW_BOT && outcome->failed_bot == 0))
        return true;
    failure_append_summary(&outcome->failure, &cause);
    error_set(error, "%s %s; try its command with 'gbtape rematch' to see what it prints",
              outcome->failed_bot == 0 ? "the base" : "a bot of --against", buffer_text(&cause));
    buffer_free(&cause);
    return false;
}

bool pair_match_play(const struct tape_folder *folder, size_t pair, enum compared_bot bot,
                     struct match_outcome *outcome, struct error *error)
{
    const struct compare_options *const options = folder->options;
    const struct match_plan *const plan = options->plans[pair % options->plan_count];
    struct match_request request =
        match_request_new(plan, &options->bots[bot], options->seed + (int64_t)pair);
    char *const path = tape_folder_path_of(folder, pair, bot);

    request.path = path;
    request.play.logs_commands = true;
    const bool ok = match_play(&request, outcome, error) && check_start(bot, outcome, error) &&
                    study(options, plan, path, bot, outcome, error);

    if (options->folder == NULL && !(bot == NEW_BOT && match_was_broken_off(outcome)))
        unlink(path);
    free(path);
    return ok;
}

struct played_match pair_match_take(const struct match_outcome *outcome)
{
    struct played_match match = {.base_fails_alike = outcome->extra.data[0]};
    struct match_outcome without_extra = *outcome;
    struct buffer bytes = {0};

    for (size_t at = 1; at < outcome->extra.size; at += sizeof(struct match_figure)) {
        ARRAY_PUSH(&match.figures, (struct match_figure){0});
        memcpy(&ARRAY_LAST(&match.figures), outcome->extra.data + at, sizeof(struct match_figure));
    }
    without_extra.extra = (struct buffer){0};
    match_outcome_pack(&without_extra, &bytes);
    match.outcome = match_outcome_unpack(buffer_span(&bytes));
    buffer_free(&bytes);
    return match;
}
