#include "replay/server/play.h"

void play_result_free(struct play_result *result)
{
    buffer_free(&result->place);
    buffer_free(&result->first_unanswered);
    buffer_free(&result->first_ignored);
    command_log_free(&result->recorded);
    command_log_free(&result->live);
    free(result->batch_times_us.items);
}
