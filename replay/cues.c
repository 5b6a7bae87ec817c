#include "replay/cues.h"

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/alloc.h"

void cues_note_recorded(struct cues *cues, enum message_type command)
{
    cues->counts[command].recorded++;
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

static void answer_first(struct cues *cues, enum message_type command)
{
    if (cues->counts[command].answered == 0)
        cues->counts[command].answered = 1;
}

/*
 * It goes by the answer and not by the recorded command's place, because a bot that sent everything
 * at once must not make us wait for INIT before the handshake that another bot needs first.
 */
static void note_line(struct cues *cues, enum message_type type, bool follows_handshake)
{
    struct cue_counts *const counts = cues->counts;

    if (type == GB_SHS && counts[GB_READY].answered < counts[GB_READY].recorded)
        counts[GB_READY].answered++;
    if (type == GB_SHS || type == GB_PASSWORD || counts[GB_READY].recorded > 0)
        answer_first(cues, GB_READY);
    if (type == GB_PASSWDOK || type == GB_PASSWDWRONG)
        counts[GB_PASSWORD].answered++;
    if (follows_handshake &&
        (counts[GB_INIT].recorded > 0 || type == GB_CONFCH || type == GB_INITED))
        answer_first(cues, GB_INIT);
    if (type == GB_SHS || type == GB_PASSWORD)
        cues->awaits_handshake = true;
    if (type == GB_EHS || type == GB_CONFCH || type == GB_INITED || role_is_play(type))
        cues->awaits_handshake = false;
}

void cues_note_read(struct cues *cues, struct span bytes)
{
    /* No command can answer a line of this same read, as the bot has yet to see it. */
    const bool had_greeted = cues->has_greeted;
    const int64_t batch_before = cues->batch;
    bool has_ended_handshake = false;

    for (struct span line; splitter_next(&cues->lines, &bytes, &line);) {
        const enum message_type type = message_type(line);

        cues->has_greeted = true;
        has_ended_handshake |= type == GB_EHS || type == GB_SHS;
        cues->batch += type == GB_BEG;
        cues->has_batches |= type == GB_INITED || type == GB_BEG;
        if (had_greeted)
            note_line(cues, type,
                      !has_ended_handshake && type != GB_PASSWORD &&
                          (!cues->awaits_handshake || type == GB_CONFCH || type == GB_INITED));
    }
    /* The answer can be cut before its first line end. */
    if (had_greeted && cues->counts[GB_READY].recorded > 0)
        answer_first(cues, GB_READY);
    /* A bot that starts mid-match has nothing to say at first. Pogamut skips a whole batch. */
    if (batch_before <= (cues->starts_mid_match ? 1 : 0) && cues->has_batches)
        forget_commands(cues);
    cues->is_at_checkpoint = !cues->has_batches || cues->batch > batch_before;
}

bool cues_pending(struct cues *cues, struct cue *cue)
{
    static const enum message_type handshake[] = {GB_READY, GB_PASSWORD, GB_INIT};

    for (size_t i = 0; i < COUNT_OF(handshake); i++) {
        const struct cue_counts *const counts = &cues->counts[handshake[i]];

        *cue = (struct cue){handshake[i], true, counts->recorded < counts->answered};
        if (counts->live < counts->answered)
            return true;
    }
    if (!cues->expects_every_command || !cues->is_at_checkpoint)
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
