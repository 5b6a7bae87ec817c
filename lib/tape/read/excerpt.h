/*
 * A window of a connection, fit to play to a bot. It is widened or narrowed so that no line,
 * batch or path is cut. One that starts mid-match begins with the handshake, and with the lines
 * before the window whose effect lasts (lasting_lines.h). Every read keeps its own time.
 */
#ifndef GBTAPE_TAPE_READ_EXCERPT_H
#define GBTAPE_TAPE_READ_EXCERPT_H

#include "lib/tape/read/moment.h"
#include "lib/tape/record_source.h"

struct record_source *excerpt_open(struct tape *tape, const struct connection *connection,
                                   struct window window);
void excerpt_close(struct record_source *source);

/* False, with an error, if nothing of the connection lies in the window. */
bool excerpt_is_possible(const struct connection *connection, struct window window,
                         struct error *error);

#endif
