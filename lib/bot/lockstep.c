#include "lib/bot/lockstep.h"

#include "lib/net/far_end.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

/* Pogamut sleeps 16 ms after its logic, looks idle, and skips a batch that ends meanwhile. */
static const int64_t POGAMUT_SETTLE_US = 18 * MILLISECOND;
/* Other lines can go meanwhile, after a moment: a JVM also looks idle as it ends a collection. */
static const int64_t POGAMUT_QUIET_US = 2 * MILLISECOND;

/* Most steps are short, so the first looks come quickly. */
static const int64_t RETRY_STEP_US = 15;
static const int64_t LONGEST_RETRY_US = MILLISECOND;

uint64_t lockstep_unread_bytes(const struct lockstep *lockstep)
{
    struct far_end far_end;

    if (!far_end_look_up(lockstep->fd, &far_end) ||
        far_end.bytes_read >= lockstep->dialogue->bytes_sent)
        return 0;
    return lockstep->dialogue->bytes_sent - far_end.bytes_read;
}

static int64_t settle_time_us(const struct lockstep *lockstep)
{
    if (lockstep->options->settle_us != BOT_UNSET)
        return lockstep->options->settle_us;
    return lockstep->dialogue->is_pogamut ? POGAMUT_SETTLE_US : 0;
}

/* How many bytes there are up to the end of the first END; 0 if none is there, or none matters. */
static size_t find_batch_end(const struct lockstep *lockstep, struct span bytes)
{
    struct span rest = bytes;
    struct span line;
    /* The type of a line that is already open lies in what was sent before. */
    struct span start = splitter_partial(&lockstep->dialogue->sent);

    for (; settle_time_us(lockstep) > 0 && span_cut(&rest, '\n', &line); start = SPAN(""))
        if (role_ends_batch(message_type(start.size > 0 ? start : line)))
            return bytes.size - rest.size;
    return 0;
}

bool lockstep_ends_batch(const struct lockstep *lockstep, struct span bytes)
{
    return find_batch_end(lockstep, bytes) > 0;
}

size_t lockstep_step_size(const struct lockstep *lockstep, struct span bytes)
{
    const size_t size = find_batch_end(lockstep, bytes);

    return size > 0 ? size : bytes.size;
}

bool lockstep_is_ready(struct lockstep *lockstep, bool may_end_batch, int64_t *retry_us)
{
    *retry_us = may_end_batch ? lockstep->next_end_at_us : lockstep->settled_at_us;
    if (clock_monotonic_us() < *retry_us)
        return false;

    /* In this order: a bot that reads between the two questions is then seen to have run. */
    const bool has_read_all = lockstep_unread_bytes(lockstep) == 0;
    const enum activity activity = bot_activity(lockstep->bot);
    if (!has_read_all || activity != ACTIVITY_IDLE) {
        lockstep->busy_looks++;
        lockstep->running_looks += activity == ACTIVITY_RUNNING;
        *retry_us = clock_monotonic_us() +
                    clock_earlier(lockstep->busy_looks * RETRY_STEP_US, LONGEST_RETRY_US);
        return false;
    }
    lockstep->busy_looks = lockstep->running_looks = 0;
    if (lockstep->settled_ends == lockstep->dialogue->conversation.ended_batches ||
        settle_time_us(lockstep) == 0)
        return true;
    lockstep->settled_ends = lockstep->dialogue->conversation.ended_batches;
    lockstep->next_end_at_us = clock_monotonic_us() + settle_time_us(lockstep);
    *retry_us = lockstep->settled_at_us = lockstep->options->settle_us != BOT_UNSET
                                              ? lockstep->next_end_at_us
                                              : clock_monotonic_us() + POGAMUT_QUIET_US;
    return false;
}

bool lockstep_is_spinning(const struct lockstep *lockstep)
{
    return lockstep->running_looks * 2 > lockstep->busy_looks;
}
