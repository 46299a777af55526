#include "text/message.h"
#include "text/row.h"

void bwi_fields_init(bwi_fields *fields, bwi_command problem)
{
    static const char *const names[] = {"x", "y", "k", "n", "m", "horse_x", "horse_y"};
    /* Each problem's roles are one run of the list. */
    bwi_role first = BWI_ROLE_X;
    size_t count = 2;
    if (problem == BWI_COMMAND_KNIGHT) {
        count = 3;
    } else if (problem == BWI_COMMAND_WALK) {
        first = BWI_ROLE_K;
        count = 1;
    } else if (problem != BWI_COMMAND_NONE) {
        first = BWI_ROLE_N;
        count = problem == BWI_COMMAND_PAWN ? 4 : 2;
    }
    *fields = (bwi_fields){.problem = problem, .count = count, .allows_ranges = true};
    for (size_t i = 0; i < count; i++) {
        fields->roles[i] = (bwi_role)(first + i);
        fields->names[i] = names[first + i];
        fields->order[i] = i;
    }
}

/* Pairs are the fields 0, 1 and 2, 3. */
void bwi_fields_put_rows_first(bwi_fields *fields)
{
    bool has_row[BWI_MAX_FIELDS / 2] = {false};
    for (size_t i = 0; i < fields->count; i++) {
        const size_t pair = fields->order[i] / 2;
        if (fields->roles[fields->order[i]] == BWI_ROLE_K)
            continue;
        fields->order[i] = 2 * pair + !has_row[pair];
        has_row[pair] = true;
    }
}

void bwi_fields_describe(bw_context *context, const bwi_fields *fields)
{
    bwi_extend_message(context, "%zu number%s (", fields->count, bwi_plural(fields->count));
    for (size_t i = 0; i < fields->count; i++)
        bwi_extend_message(context, "%s%s", fields->names[fields->order[i]],
                           i + 1 < fields->count ? " " : ")");
}
