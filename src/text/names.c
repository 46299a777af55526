#include "text/names.h"

#include "base/memory.h"

enum { LONGEST_NAME = 32, MOST_SPELLINGS = 12 };

static const char *const SPELLINGS[BWI_ROLE_NONE][MOST_SPELLINGS] = {
    [BWI_ROLE_X] = {"x", "col", "column", "targetx", "endx", "x坐标", "横坐标", "目标x", "终点x",
                    "列"},
    [BWI_ROLE_Y] = {"y", "row", "targety", "endy", "y坐标", "纵坐标", "目标y", "终点y", "行"},
    [BWI_ROLE_K] = {"k", "steps", "step", "moves", "length", "步数", "步数k"},
    [BWI_ROLE_N] = {"n", "bx"},
    [BWI_ROLE_M] = {"m", "by"},
    [BWI_ROLE_HORSE_X] = {"horsex", "hx", "cx", "mx", "马x"},
    [BWI_ROLE_HORSE_Y] = {"horsey", "hy", "cy", "my", "马y"},
};

bwi_role bwi_role_named(bwi_span name)
{
    char bare[LONGEST_NAME + 1];
    size_t length = 0;
    for (const char *at = name.start; at < name.end && !(length > 0 && *at == '('); at++) {
        if (!bwi_is_letter(*at) && !bwi_is_digit(*at) && (unsigned char)*at < 0x80)
            continue;
        if (length == LONGEST_NAME)
            return BWI_ROLE_NONE;
        bare[length++] = bwi_lower(*at);
    }
    bare[length] = '\0';
    for (size_t role = 0; role < BWI_LENGTH(SPELLINGS); role++)
        for (size_t i = 0; i < MOST_SPELLINGS && SPELLINGS[role][i] != NULL; i++)
            if (bare[0] == SPELLINGS[role][i][0] && strcmp(bare, SPELLINGS[role][i]) == 0)
                return (bwi_role)role;
    return BWI_ROLE_NONE;
}

size_t bwi_field_of_role(const bwi_fields *fields, bwi_role role, uint32_t roles)
{
    if (fields->roles[0] == BWI_ROLE_N && (role == BWI_ROLE_X || role == BWI_ROLE_Y)) {
        const bool is_horse = fields->problem == BWI_COMMAND_PAWN &&
                              (roles & (1U << BWI_ROLE_HORSE_X | 1U << BWI_ROLE_HORSE_Y)) == 0;
        return (size_t)(is_horse ? BWI_PAWN_HORSE_X : BWI_PATHS_N) + (role == BWI_ROLE_Y);
    }
    size_t field = 0;
    while (field < fields->count && fields->roles[field] != role)
        field++;
    return field;
}

bool bwi_names_a_field(bwi_span name, const bwi_fields *fields)
{
    return bwi_field_of_role(fields, bwi_role_named(name), 0) < fields->count;
}
