/* A command's attributes as the real server reads them, or misreads them. */
#ifndef GBTAPE_PROTOCOL_COMMAND_VALUES_H
#define GBTAPE_PROTOCOL_COMMAND_VALUES_H

#include "lib/protocol/message.h"

/* These give an empty text, 0 or false for an attribute that is missing or makes no sense. */
struct span command_text(struct span line, const char *name);
bool command_has(struct span line, const char *name);
double command_number(struct span line, const char *name);
bool command_flag(struct span line, const char *name);
struct vector command_vector(struct span line, const char *name);

/* The same for a value that has been found already. */
double command_read_number(struct span value);
bool command_read_flag(struct span value);
struct vector command_read_vector(struct span value);

#endif
