/* A check's verdicts, for people and for CI servers. */
#ifndef GBTAPE_REPLAY_CHECK_RESULTS_H
#define GBTAPE_REPLAY_CHECK_RESULTS_H

#include "replay/check/cases.h"

/* On standard output. */
void results_print_case(const struct check_case *done);
void results_print_totals(const case_list *cases);

size_t results_count(const case_list *cases, enum grade grade);

bool results_save_junit(const case_list *cases, const char *path, struct error *error);

#endif
