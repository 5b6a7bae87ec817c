#include "replay/source/awaited_commands.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/alloc.h"

void awaited_commands_note_recorded(struct awaited_commands *awaited, enum message_type command)
{
    awaited->counts[command].recorded++;
    awaited->has_all_commands = true;
}

void awaited_commands_note_live(struct awaited_commands *awaited, enum message_type command)
{
    awaited->counts[command].live++;
    awaited->has_heard |= !role_is_handshake_command(command);
}

/* Requests are left out: a bot that does not ask is sent the reply all the same. */
static bool is_expectable(enum message_type command)
{
    return !role_is_handshake_command(command) && !role_is_request(command);
}

static void forget_commands(struct awaited_commands *awaited)
{
    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++) {
        if (is_expectable(type))
            awaited->counts[type] = (struct command_counts){0};
    }
    awaited->has_heard = false;
}

static struct command_counts *counts_of(struct awaited_commands *awaited, enum handshake_step step)
{
    return &awaited->counts[role_command_of_step(step)];
}

static void answer_first(struct awaited_commands *awaited, enum handshake_step step)
{
    if (counts_of(awaited, step)->answered == 0)
        counts_of(awaited, step)->answered = 1;
}

/*
 * It goes by the answer and not by the recorded command's place, because a bot that sent everything
 * at once must not make us wait for INIT before the description that another bot needs first.
 */
static void note_line(struct awaited_commands *awaited, enum message_type type,
                      bool read_has_description)
{
    const enum handshake_step step = role_step_answered_by(type);
    struct command_counts *const asks = counts_of(awaited, STEP_ASK);
    const bool may_answer_join = !awaited->is_control && !read_has_description &&
                                 step != STEP_ASK &&
                                 (!awaited->awaits_description || step == STEP_JOIN);

    if (role_begins_description(type) && asks->answered < asks->recorded)
        asks->answered++;
    if (step == STEP_ASK || asks->recorded > 0)
        answer_first(awaited, STEP_ASK);
    if (step == STEP_UNLOCK)
        counts_of(awaited, STEP_UNLOCK)->answered++;
    if (may_answer_join && (counts_of(awaited, STEP_JOIN)->recorded > 0 || step == STEP_JOIN))
        answer_first(awaited, STEP_JOIN);
    if (step == STEP_ASK)
        awaited->awaits_description = true;
    if (role_ends_description(type) || step == STEP_JOIN || role_is_play(type))
        awaited->awaits_description = false;
}

void awaited_commands_note_read(struct awaited_commands *awaited, struct span bytes)
{
    /* No command can answer a line of this same read, as the bot has yet to see it. */
    const bool had_greeted = awaited->has_greeted;
    const int64_t batch_before = awaited->frames.batch;
    bool has_description = false;

    for (struct span line; splitter_next(&awaited->lines, &bytes, &line);) {
        const enum message_type type = frame_position_note(&awaited->frames, line);

        awaited->has_greeted = true;
        awaited->is_control |= type == GB_HELLO_CONTROL_SERVER;
        has_description |= role_begins_description(type) || role_ends_description(type);
        awaited->has_batches |= role_ends_handshake(type) || role_begins_batch(type);
        if (had_greeted)
            note_line(awaited, type, has_description);
    }
    /* The answer can be cut before its first line end. */
    if (had_greeted && counts_of(awaited, STEP_ASK)->recorded > 0)
        answer_first(awaited, STEP_ASK);
    /* A bot that starts mid-match has nothing to say at first. Pogamut skips a whole batch. */
    if (batch_before <= (awaited->starts_mid_match ? 1 : 0) && awaited->has_batches)
        forget_commands(awaited);
    awaited->is_at_checkpoint = !awaited->has_batches || awaited->frames.batch > batch_before;
}

bool awaited_commands_note_stop(struct awaited_commands *awaited)
{
    const struct command_counts *const asks = counts_of(awaited, STEP_ASK);
    struct command_counts *const next =
        counts_of(awaited, asks->recorded > 0 ? STEP_JOIN : STEP_ASK);

    if (!awaited->has_greeted || awaited->is_control || awaited->has_batches ||
        awaited->awaits_description || splitter_partial(&awaited->lines).size > 0 ||
        asks->answered < asks->recorded || counts_of(awaited, STEP_JOIN)->recorded > 0)
        return false;
    next->recorded = next->answered = 1;
    return true;
}

bool awaited_commands_pending(struct awaited_commands *awaited, struct awaited_command *expected)
{
    for (enum handshake_step step = STEP_ASK; step < STEP_COUNT; step++) {
        const struct command_counts *const counts = counts_of(awaited, step);

        *expected = (struct awaited_command){role_command_of_step(step), true,
                                             counts->recorded < counts->answered};
        if (counts->live < counts->answered &&
            !(expected->is_inferred && awaited->has_all_commands))
            return true;
    }
    if (!awaited->awaits_commands || !awaited->is_at_checkpoint)
        return false;
    /* Bots repeat themselves more or less often from run to run, so one command stands for all. */
    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++) {
        *expected = (struct awaited_command){.command = type};
        if (is_expectable(type) && awaited->counts[type].recorded > 0 &&
            awaited->counts[type].live == 0)
            return true;
    }
    forget_commands(awaited);
    awaited->is_at_checkpoint = false;
    return false;
}

void awaited_commands_waive(struct awaited_commands *awaited,
                            const struct awaited_command *expected)
{
    awaited->counts[expected->command].live++;
}

void awaited_commands_free(struct awaited_commands *awaited)
{
    splitter_free(&awaited->lines);
}
