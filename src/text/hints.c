#include "text/hints.h"

#include "base/memory.h"
#include "text/message.h"

static const struct {
    bw_hint hint;
    const char *words;
} ADVICE[] = {{BW_HINT_ANY_ALGORITHM, "without --algorithm"},
              {BW_HINT_NO_CROSS_CHECK, "without --cross-check"},
              {BW_HINT_ONE_END, "without --table"},
              {BW_HINT_MORE_MEMORY, "without --max-memory"},
              {BW_HINT_MORE_TIME, "with --force"},
              {BW_HINT_RESIDUE, "as --mod 1e9+7"},
              {BW_HINT_DIGITS, "as --digits"}};

void bwi_word_hints(bw_context *context)
{
    uint32_t left = context->hints;
    const char *joint = "; it would work";
    for (size_t i = 0; i < BWI_LENGTH(ADVICE); i++) {
        if ((left & ADVICE[i].hint) == 0)
            continue;
        left &= ~(uint32_t)ADVICE[i].hint;
        bwi_extend_message(context, "%s %s", joint, ADVICE[i].words);
        joint = (left & (left - 1)) == 0 ? ", or" : ",";
    }
    context->hints = 0;
}
