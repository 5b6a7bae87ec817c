/*
 * Puts a bot's output on its tape: the start as it comes, and the end when the run is over. What
 * lies between is only counted, so a bot that prints without end fills no disk.
 */
#ifndef GBTAPE_CAPTURE_RUN_OUTPUT_H
#define GBTAPE_CAPTURE_RUN_OUTPUT_H

#include "capture/recorder.h"
#include "lib/util/buffer.h"

enum { RUN_OUTPUT_BYTES_AT_EACH_END = 1 << 20 };

/* Set `recorder`, and zero the rest. */
struct run_output {
    struct recorder *recorder;

    bool has_joined;

    size_t recorded_bytes;
    struct run_event left_out;
    struct buffer held; /* lines, each after its head */
    size_t held_from;
};

void run_output_add(struct run_output *output, int stream, struct span line);

/* Until then lines are held, since a password can be masked only once the bot has sent it. */
void run_output_note_joining(struct run_output *output);

/* Records what was held back, and frees it. */
void run_output_finish(struct run_output *output);

#endif
