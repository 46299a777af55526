/* What `recurrence` has found, and its formats. */
#ifndef BW_APP_COMMANDS_SEQUENCE_FINDINGS_H
#define BW_APP_COMMANDS_SEQUENCE_FINDINGS_H

#include <stdio.h>

#include "boardwalk.h"

typedef struct {
    const bw_recurrence *recurrence;
    int64_t offset;
    const bw_factors *factors; /* for text, JSON and LaTeX */
    const bw_integers *terms;  /* for OEIS: the first CLI_OEIS_TERMS */
} cli_findings;

/* More than the data lines of an entry can hold. */
enum { CLI_OEIS_TERMS = 130 };

void cli_findings_text(FILE *stream, const cli_findings *findings);
void cli_findings_json(FILE *stream, const cli_findings *findings);
void cli_findings_latex(FILE *stream, const cli_findings *findings);
void cli_findings_gp(FILE *stream, const cli_findings *findings);
void cli_findings_python(FILE *stream, const cli_findings *findings);
void cli_findings_oeis(FILE *stream, const cli_findings *findings);

#endif
