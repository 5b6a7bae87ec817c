/*
 * Nothing in a command says which batch it answers, so a bot that is two batches late looks prompt.
 * It shows only where the batches break off: its commands go on after they stop, and begin long
 * after they start again. A timer explains the one and a slow start the other, so the lesser
 * counts.
 */
#include "analyze/read/reactions.h"

static int64_t trail_us(const struct reactions *reactions)
{
    return clock_later(reactions->command_us - reactions->batch_end_us, 0);
}

static void note_command(struct reactions *reactions, struct witness *witness, int64_t time_us)
{
    const int64_t lead_us = time_us - reactions->life_start_us;

    if (reactions->unanswered_us != NEVER)
        ARRAY_PUSH(&witness->reactions_us, time_us - reactions->unanswered_us);
    if (reactions->life_start_us != NEVER && reactions->trail_us == NEVER)
        reactions->first_lead_us = lead_us;
    else if (reactions->life_start_us != NEVER)
        ARRAY_PUSH(&witness->lateness_us, clock_earlier(lead_us, reactions->trail_us));
    reactions->unanswered_us = reactions->life_start_us = NEVER;
    reactions->command_us = time_us;
}

static void note_batch_end(struct reactions *reactions, int64_t time_us)
{
    if (reactions->is_after_death && reactions->batch_end_us != NEVER)
        reactions->trail_us = trail_us(reactions);
    if (reactions->is_after_death || reactions->batch_end_us == NEVER)
        reactions->life_start_us = time_us;
    reactions->is_after_death = false;
    reactions->unanswered_us = reactions->batch_end_us = time_us;
}

void reactions_note(struct reactions *reactions, struct witness *witness, enum message_type type,
                    const struct line *line)
{
    if (line->follows_gap)
        reactions->unanswered_us = reactions->life_start_us = NEVER;
    if (line->side == SIDE_CLIENT)
        note_command(reactions, witness, line->time_us);
    else if (type == GB_BEG)
        reactions->unanswered_us = NEVER;
    else if (type == GB_END)
        note_batch_end(reactions, line->time_us);
    else if (type == GB_DIE)
        reactions->is_after_death = true;
}

void reactions_finish(const struct reactions *reactions, struct witness *witness)
{
    const int64_t lead_us = reactions->first_lead_us;

    if (lead_us == NEVER)
        return;
    /* A close cuts off the commands that were still to come. */
    if (witness->connection->end_us - reactions->batch_end_us >= lead_us - lead_us / 10)
        ARRAY_PUSH(&witness->lateness_us, clock_earlier(lead_us, trail_us(reactions)));
    else
        witness->possible_lateness_us = lead_us;
}
