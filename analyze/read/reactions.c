/*
 * Nothing in a command says which batch it answers, so a bot that is two batches late looks prompt.
 * Its lateness shows only at a death, when the batches stop until it respawns. Its commands then go
 * on for a while after the last batch (the overrun), and begin a while after the next life's first
 * batch (the startup). A timer could explain the overrun and a slow start the startup, so the
 * smaller of the two is taken as the lateness.
 */
#include "analyze/read/reactions.h"

static int64_t overrun_us(const struct reactions *reactions)
{
    return clock_later(reactions->command_us - reactions->batch_end_us, 0);
}

static void note_command(struct reactions *reactions, struct connection_facts *facts,
                         int64_t time_us)
{
    const int64_t startup_us = time_us - reactions->life_start_us;

    if (reactions->unanswered_us != NEVER)
        ARRAY_PUSH(&facts->reactions_us, time_us - reactions->unanswered_us);
    if (reactions->life_start_us != NEVER && reactions->overrun_us == NEVER)
        reactions->first_startup_us = startup_us;
    else if (reactions->life_start_us != NEVER)
        ARRAY_PUSH(&facts->lateness_us, clock_earlier(startup_us, reactions->overrun_us));
    reactions->unanswered_us = reactions->life_start_us = NEVER;
    reactions->command_us = time_us;
}

static void note_batch_end(struct reactions *reactions, int64_t time_us)
{
    if (reactions->is_after_death && reactions->batch_end_us != NEVER)
        reactions->overrun_us = overrun_us(reactions);
    if (reactions->is_after_death || reactions->batch_end_us == NEVER)
        reactions->life_start_us = time_us;
    reactions->is_after_death = false;
    reactions->unanswered_us = reactions->batch_end_us = time_us;
}

void reactions_note(struct reactions *reactions, struct connection_facts *facts,
                    enum message_type type, const struct line *line)
{
    if (line->follows_gap)
        reactions->unanswered_us = reactions->life_start_us = NEVER;
    if (line->side == SIDE_CLIENT)
        note_command(reactions, facts, line->time_us);
    else if (type == GB_BEG)
        reactions->unanswered_us = NEVER;
    else if (type == GB_END)
        note_batch_end(reactions, line->time_us);
    else if (type == GB_DIE)
        reactions->is_after_death = true;
}

void reactions_finish(const struct reactions *reactions, struct connection_facts *facts)
{
    const int64_t startup_us = reactions->first_startup_us;

    if (startup_us == NEVER)
        return;
    /* A close cuts off the commands that were still to come. */
    if (facts->connection->end_us - reactions->batch_end_us >= startup_us - startup_us / 10)
        ARRAY_PUSH(&facts->lateness_us, clock_earlier(startup_us, overrun_us(reactions)));
    else
        facts->possible_lateness_us = startup_us;
}
