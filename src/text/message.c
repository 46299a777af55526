#include "text/message.h"

enum { LONGEST_NAME = 32 };

bw_status bwi_blame(bw_status status, const char *subject, bw_context *context)
{
    if (status == BW_OK)
        return BW_OK;
    const uint32_t hints = context->hints;
    bwi_set_message(context, "%s: %s", subject, context->message);
    context->hints = hints;
    return status;
}

bw_status bwi_blame_place(bw_status status, bwi_place place, bw_context *context)
{
    if (status == BW_OK || place.line == 0)
        return status;
    char where[64];
    const size_t used = (size_t)snprintf(where, sizeof where, "line %" PRIu64, place.line);
    if (place.column > 0)
        snprintf(where + used, sizeof where - used, ", column %" PRIu64, place.column);
    bwi_blame(status, where, context);
    return place.name == NULL ? status : bwi_blame(status, bwi_show_name(place.name).text, context);
}

void bwi_extend_message(bw_context *context, const char *format, ...)
{
    const size_t used = strlen(context->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context->message + used, sizeof context->message - used, format, arguments);
    va_end(arguments);
}

void bwi_note_at(bwi_notes notes, bwi_place place, const char *format, ...)
{
    if (notes.take == NULL)
        return;
    char text[BWI_MESSAGE_SIZE];
    const bool named = place.name != NULL;
    const size_t used = (size_t)snprintf(text, sizeof text, "%s%sline %" PRIu64 ": ",
                                         bwi_show_name(named ? place.name : "").text,
                                         named ? ": " : "", place.line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, sizeof text - used, format, arguments);
    va_end(arguments);
    bwi_note(notes, text);
}

/* Damerau-Levenshtein, for texts of at most LONGEST_NAME. */
static size_t edit_distance(bwi_span word, bwi_span name)
{
    const size_t rows = bwi_span_length(word), columns = bwi_span_length(name);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            const char given = bwi_lower(word.start[i - 1]);
            const size_t by_gap = FLINT_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = FLINT_MIN(by_gap, cost[i - 1][j - 1] + (given != name.start[j - 1]));
            if (i > 1 && j > 1 && given == name.start[j - 2] &&
                bwi_lower(word.start[i - 2]) == name.start[j - 1])
                cost[i][j] = FLINT_MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

/* In half edits. A word that starts the name, or that the name starts, lies between one edit and
 * two. SIZE_MAX if they are not alike. */
static size_t unlikeness(bwi_span word, bwi_span name)
{
    const size_t length = bwi_span_length(word), shared = FLINT_MIN(length, bwi_span_length(name));
    if (length == 0 || length > LONGEST_NAME)
        return SIZE_MAX;
    const size_t edits = edit_distance(word, name);
    if (edits > 1 && shared >= 2 &&
        edit_distance((bwi_span){word.start, word.start + shared},
                      (bwi_span){name.start, name.start + shared}) == 0)
        return 3;
    return edits <= (FLINT_MAX(length, bwi_span_length(name)) + 1) / 3 ? 2 * edits : SIZE_MAX;
}

const char *bwi_nearest(bwi_span word, const char *const *names, size_t count)
{
    const char *nearest = NULL;
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        const size_t score =
            unlikeness(bwi_span_trim(word, "-"), bwi_span_trim(bwi_span_of(names[i]), "-"));
        if (score < best) {
            best = score;
            nearest = names[i];
        }
    }
    return nearest;
}

bw_status bwi_suggest(bw_context *context, bwi_span word, const char *const *names, size_t count)
{
    const char *nearest = bwi_nearest(word, names, count);
    if (nearest != NULL)
        bwi_extend_message(context, "; did you mean '%s'?", nearest);
    for (size_t i = 0; nearest == NULL && i < count; i++) {
        const char *joint = i + 1 < count ? ", " : " or ";
        bwi_extend_message(context, "%s%s", i == 0 ? "; use " : joint, names[i]);
    }
    return BW_INVALID;
}

const bwi_advice BWI_ADVICE[BWI_ADVICE_COUNT] = {
    {BW_HINT_ANY_ALGORITHM, "without", "--algorithm", ""},
    {BW_HINT_NO_CROSS_CHECK, "without", "--cross-check", ""},
    {BW_HINT_ONE_END, "without", "--table", ""},
    {BW_HINT_MORE_MEMORY, "without", "--max-memory", ""},
    {BW_HINT_MORE_TIME, "with", "--force", ""},
    {BW_HINT_RESIDUE, "as", "--mod", "1e9+7"},
    {BW_HINT_DIGITS, "as", "--digits", ""},
    {BW_HINT_DECIMAL, "as", "--decimal", "12"}};

void bwi_word_hints(bw_context *context)
{
    uint32_t left = context->hints & ~context->barred_hints;
    const char *joint = "; it would work";
    for (size_t i = 0; i < BWI_ADVICE_COUNT; i++) {
        const bwi_advice *advice = &BWI_ADVICE[i];
        if ((left & advice->hint) == 0)
            continue;
        left &= ~(uint32_t)advice->hint;
        bwi_extend_message(context, "%s %s %s%s%s", joint, advice->preposition, advice->option,
                           *advice->value == '\0' ? "" : " ", advice->value);
        joint = (left & (left - 1)) == 0 ? ", or" : ",";
    }
    if ((left & BW_HINT_FEWER_MOVES) != 0)
        bwi_extend_message(context, "; it would work for up to %" PRIu64 " moves",
                           context->hinted_moves);
    context->hints = 0;
}
