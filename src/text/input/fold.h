/* Full-width and typographic characters as the ASCII they stand for, one for one. */
#ifndef BW_TEXT_INPUT_FOLD_H
#define BW_TEXT_INPUT_FOLD_H

#include "text/span.h"

/* Two kinds of space may also stand inside a number, so each is folded to a control character of
 * its own. Those two, where the text itself has them, are folded to DEL. */
#define BWI_NO_BREAK_SPACE '\x1f'
#define BWI_ZERO_WIDTH_SPACE '\x1e'
#define BWI_SPACES " \t\x1e\x1f"

/* Replaces what the string holds. Bytes that are not UTF-8 stay. */
bwi_span bwi_fold(bwi_string *folded, bwi_span text);

#endif
