/* What the library says about itself. */
#include "boardwalk.h"

#include <flint/flint.h>

const char *bw_status_text(bw_status status)
{
    switch (status) {
    case BW_OK:
        return "success";
    case BW_INVALID:
        return "invalid question";
    case BW_LIMIT:
        return "past a limit";
    case BW_CANCELLED:
        return "cancelled";
    case BW_MISMATCH:
        return "two routes to the answer disagree";
    case BW_SYSTEM:
        return "cannot read or write";
    }
    return "unknown status";
}

const char *bw_note_text(bw_note note)
{
    switch (note) {
    case BW_NOTE_START_BLOCKED:
        return "the start is blocked, so the count is 0 (--free-start lets it be left)";
    case BW_NOTE_END_BLOCKED:
        return "the end is blocked, so the count is 0";
    case BW_NOTE_END_OFF_BOARD:
        return "the end is off the board, so the count is 0";
    case BW_NOTE_BOARD_CUTS_MOVES:
        return "paths stay inside 0..N by 0..M, which cuts some moves (--board gives more room)";
    }
    return "unknown note";
}

const char *bw_version(void)
{
    return PACKAGE_VERSION;
}

const char *bw_gmp_version(void)
{
    return gmp_version;
}

const char *bw_flint_version(void)
{
    return flint_version;
}

void bw_thread_cleanup(void)
{
    flint_cleanup();
}
