/* What an import is asked to do, and what came of it. */
#ifndef GBTAPE_IMPORT_REQUEST_H
#define GBTAPE_IMPORT_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum import_format { IMPORT_AUTO, IMPORT_TAPE, IMPORT_PCAP, IMPORT_TRANSCRIPT, IMPORT_RAW };

#define IMPORT_FORMAT_NAMES "auto|tape|pcap|transcript|raw"

struct import_request {
    const char *tape;
    const char *const *inputs; /* "-" is standard input */
    size_t input_count;
    enum import_format format;
    bool keeps_passwords;
    bool keeps_line_ends;  /* of raw logs, even where they are not CRLF */
    const uint16_t *ports; /* of the servers in packet captures; with none, content decides */
    size_t port_count;
};

struct import_result {
    size_t connections;
    size_t flaws; /* gaps and damage in the inputs, each named on standard error */
};

#endif
