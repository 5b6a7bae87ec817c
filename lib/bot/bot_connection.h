/* One connection of a bot: what has been said on it, and how far the bot has read. */
#ifndef GBTAPE_BOT_BOT_CONNECTION_H
#define GBTAPE_BOT_BOT_CONNECTION_H

#include "lib/bot/traffic_summary.h"
#include "lib/util/array.h"

/* Set `fd` and `number`, and zero the rest. */
struct bot_connection {
    int fd;         /* gbtape's end; -1 while there is none */
    int64_t number; /* on the tape or, live, among the bot's own */

    struct traffic_summary traffic;
    bool has_siblings; /* so reports name it */
    bool is_closed_by_bot;
    bool is_closed_by_server;
    int64_t read_waits_since_us; /* live: when the oldest bytes that it has yet to get came */
    int64_t last_sent_us;        /* tape time */

    /* To notice a flood: the counts of `traffic` at the last read, or a second ago. */
    struct {
        int64_t time_us;
        uint64_t commands;
        uint64_t bytes;
    } burst_start;
    uint64_t actions_noted; /* how many commands the failure detector has seen */

    uint64_t bytes_after_close; /* that it has sent since the server closed */
    uint64_t bytes_read;
    bool is_behind; /* input waits for it, and it has read none since `behind_since_us` */
    int64_t behind_since_us;
    struct buffer context; /* for a report: where the bot stood when it stopped reading */

    struct {
        int64_t batches_done; /* at least */
        uint64_t progress;    /* bytes read and sent, when one more was counted */
    } backlog;

    int64_t settled_batches;   /* after how many it has been given real time to settle */
    int64_t next_batch_end_us; /* real: no batch may end before */
};

typedef ARRAY(struct bot_connection *) bot_connection_list;

/* In rising order of how much is to be waited for. */
enum input_state { INPUT_ALL_READ, INPUT_WAITING, INPUT_ON_ITS_WAY };

/* Asks the kernel how much the bot has read. `now_us` is stored as `behind_since_us`. */
enum input_state bot_connection_check_input(struct bot_connection *connection, int64_t now_us);

/* How many bytes there are up to the end of the first line of such a type; 0 if they end none. */
size_t bot_connection_find_line_end(const struct bot_connection *connection, struct span bytes,
                                    bool (*is_wanted)(enum message_type type));

/* Whether it is one that the bot plays on. It may well ignore what comes on a control connection.
 */
bool bot_connection_is_of_player(const struct bot_connection *connection);

/* As in ", as Hunter on connection 3"; nothing for a bot's only connection. */
void bot_connection_append_name(const struct bot_connection *connection, struct buffer *out);

/* As in "at game time 12.50 (batch 7), as Hunter on connection 3". */
void bot_connection_append_last_command_place(const struct bot_connection *connection,
                                              struct buffer *out);

/* Ends a report's sentence with where the bot stood, and adds the last lines that it was sent. */
void bot_connection_append_context(const struct bot_connection *connection, struct buffer *out);

void bot_connection_free(struct bot_connection *connection);

#endif
