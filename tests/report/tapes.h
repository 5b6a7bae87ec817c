/* Tapes that the report's tests share. */
#ifndef GBTAPE_TESTS_REPORT_TAPES_H
#define GBTAPE_TESTS_REPORT_TAPES_H

/* A match of the arena's, with Explosive Ammo. */
void simulate_match(const char *tape, const char *bots, const char *seconds);

/* One bot that stands in DM-Gap. 77 bytes from the server are missing at 2 s. */
void write_tape_with_gap(const char *tape);

#endif
