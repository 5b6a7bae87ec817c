/*
 * Has a thread write the log, so that a paused terminal or a full pipe cannot hold up the match.
 * Messages that find no room meanwhile are dropped.
 */
#ifndef GBTAPE_CAPTURE_LOG_THREAD_H
#define GBTAPE_CAPTURE_LOG_THREAD_H

void log_thread_start(void);

/* Waits a moment for what is left to be written. */
void log_thread_stop(void);

#endif
