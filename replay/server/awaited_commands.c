#include "replay/server/awaited_commands.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/alloc.h"

void cues_note_recorded(struct cues *cues, enum message_type command)
{
    cues->counts[command].recorded++;
    cues->has_all_commands = true;
}

void cues_note_live(struct cues *cues, enum message_type command)
{
    cues->counts[command].live++;
    cues->has_heard |= !role_is_handshake_command(command);
}

/* Requests are left out: a bot that does not ask is sent the reply all the same. */
static bool is_expectable(enum message_type command)
{
    return !role_is_handshake_command(command) && !role_is_request(command);
}

static void forget_commands(struct cues *cues)
{
    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++) {
        if (is_expectable(type))
            cues->counts[type] = (struct cue_counts){0};
    }
    cues->has_heard = false;
}

static struct cue_counts *counts_of(struct cues *cues, enum handshake_step step)
{
    return &cues->counts[role_command_of_step(step)];
}

static void answer_first(struct cues *cues, enum handshake_step step)
{
    if (counts_of(cues, step)->answered == 0)
        counts_of(cues, step)->answered = 1;
}

/*
 * It goes by the answer and not by the recorded command's place, because a bot that sent everything
 * at once must not make us wait for INIT before the description that another bot needs first.
 */
static void note_line(struct cues *cues, enum message_type type, bool read_has_description)
{
    const enum handshake_step step = role_step_answered_by(type);
    struct cue_counts *const asks = counts_of(cues, STEP_ASK);
    const bool may_answer_join = !cues->is_control && !read_has_description && step != STEP_ASK &&
                                 (!cues->awaits_description || step == STEP_JOIN);

    if (role_begins_description(type) && asks->answered < asks->recorded)
        asks->answered++;
    if (step == STEP_ASK || asks->recorded > 0)
        answer_first(cues, STEP_ASK);
    if (step == STEP_UNLOCK)
        counts_of(cues, STEP_UNLOCK)->answered++;
    if (may_answer_join && (counts_of(cues, STEP_JOIN)->recorded > 0 || step == STEP_JOIN))
        answer_first(cues, STEP_JOIN);
    if (step == STEP_ASK)
        cues->awaits_description = true;
    if (role_ends_description(type) || step == STEP_JOIN || role_is_play(type))
        cues->awaits_description = false;
}

void cues_note_read(struct cues *cues, struct span bytes)
{
    /* No command can answer a line of this same read, as the bot has yet to see it. */
    const bool had_greeted = cues->has_greeted;
    const int64_t batch_before = cues->conversation.batch;
    bool has_description = false;

    for (struct span line; splitter_next(&cues->lines, &bytes, &line);) {
        const enum message_type type = conversation_note(&cues->conversation, line);

        cues->has_greeted = true;
        cues->is_control |= type == GB_HELLO_CONTROL_SERVER;
        has_description |= role_begins_description(type) || role_ends_description(type);
        cues->has_batches |= role_ends_handshake(type) || role_begins_batch(type);
        if (had_greeted)
            note_line(cues, type, has_description);
    }
    /* The answer can be cut before its first line end. */
    if (had_greeted && counts_of(cues, STEP_ASK)->recorded > 0)
        answer_first(cues, STEP_ASK);
    /* A bot that starts mid-match has nothing to say at first. Pogamut skips a whole batch. */
    if (batch_before <= (cues->starts_mid_match ? 1 : 0) && cues->has_batches)
        forget_commands(cues);
    cues->is_at_checkpoint = !cues->has_batches || cues->conversation.batch > batch_before;
}

bool cues_pending(struct cues *cues, struct cue *cue)
{
    for (enum handshake_step step = STEP_ASK; step < STEP_COUNT; step++) {
        const struct cue_counts *const counts = counts_of(cues, step);

        *cue = (struct cue){role_command_of_step(step), true, counts->recorded < counts->answered};
        if (counts->live < counts->answered && !(cue->is_inferred && cues->has_all_commands))
            return true;
    }
    if (!cues->awaits_commands || !cues->is_at_checkpoint)
        return false;
    /* Bots repeat themselves more or less often from run to run, so one command stands for all. */
    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++) {
        *cue = (struct cue){.command = type};
        if (is_expectable(type) && cues->counts[type].recorded > 0 && cues->counts[type].live == 0)
            return true;
    }
    forget_commands(cues);
    cues->is_at_checkpoint = false;
    return false;
}

void cues_waive(struct cues *cues, const struct cue *cue)
{
    cues->counts[cue->command].live++;
}

void cues_free(struct cues *cues)
{
    splitter_free(&cues->lines);
}
