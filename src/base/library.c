/* What the library says about itself. */
#include "base/context.h"

const char *bw_status_text(bw_status status)
{
    static const char *const TEXTS[] = {[BW_OK] = "success",
                                        [BW_INVALID] = "invalid question",
                                        [BW_LIMIT] = "past a limit",
                                        [BW_CANCELLED] = "cancelled",
                                        [BW_MISMATCH] = "two routes to the answer disagree",
                                        [BW_SYSTEM] = "cannot read or write"};
    return (size_t)status < BWI_LENGTH(TEXTS) ? TEXTS[status] : "unknown status";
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
        return "paths stay inside the box from 0 to their end, which cuts some moves (--board "
               "gives more room)";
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
