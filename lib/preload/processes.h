/*
 * Tells a bot's processes and threads apart in a way that is the same in every run, whatever its
 * launcher does first: a build step may run on one machine and not on the next.
 *
 * So each program that starts before the first connection gets a clock that shows 0 at its own
 * start. The first to connect sets the clock of all. A program that has ended by then also gives
 * its stream of random bytes back.
 */
#ifndef GBTAPE_PRELOAD_PROCESSES_H
#define GBTAPE_PRELOAD_PROCESSES_H

#include <stdint.h>

/* The number of this process's stream, from 0. Its upper half counts repeats of one command. */
uint64_t processes_take_random_stream(void);

/* Call it when this thread has its turn, and is about to connect to the game. */
void processes_note_connection(void);

uint64_t processes_thread_name(void);

#endif
