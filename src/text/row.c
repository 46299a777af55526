#include "text/row.h"

#include "board/geometry.h"

/* ---- Fields and their names ---- */

void bwi_fields_init(bwi_fields *fields, bwi_command problem)
{
    static const char *const names[] = {"x", "y", "k", "n", "m", "horse_x", "horse_y"};
    /* Each problem's roles are one run of the list. */
    static const struct {
        bwi_role first;
        size_t count;
    } runs[] = {[BWI_COMMAND_KNIGHT] = {BWI_ROLE_X, 3}, [BWI_COMMAND_PAWN] = {BWI_ROLE_N, 4},
                [BWI_COMMAND_WALK] = {BWI_ROLE_K, 1},   [BWI_COMMAND_PATHS] = {BWI_ROLE_N, 2},
                [BWI_COMMAND_TERM] = {BWI_ROLE_K, 1},   [BWI_COMMAND_NONE] = {BWI_ROLE_X, 2}};
    *fields = (bwi_fields){.problem = problem, .count = runs[problem].count, .allows_ranges = true};
    for (size_t i = 0; i < fields->count; i++) {
        fields->roles[i] = (bwi_role)(runs[problem].first + i);
        fields->names[i] = names[fields->roles[i]];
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

bwi_shown bwi_show_fields(const bwi_fields *fields)
{
    bwi_shown shown;
    char *end = shown.text + snprintf(shown.text, sizeof shown.text, "%zu number%s (",
                                      fields->count, bwi_plural(fields->count));
    for (size_t i = 0; i < fields->count; i++)
        end =
            stpcpy(stpcpy(end, fields->names[fields->order[i]]), i + 1 < fields->count ? " " : ")");
    return shown;
}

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
    if (fields->problem == BWI_COMMAND_TERM && role == BWI_ROLE_N)
        return BWI_WALK_K;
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

bw_status bwi_refuse_field_name(bwi_span name, const bwi_fields *fields, bw_context *context)
{
    bwi_set_message(context, "'%s' names no field", bwi_show(name).text);
    return bwi_suggest(context, name, fields->names, fields->count);
}

/* ---- Rows ---- */

/* Half as far again as any board or reach goes, with room left to add a move. */
static const int64_t FAR_OFF = BWI_MAX_COORDINATE + BWI_MAX_COORDINATE / 2;

void bwi_row_init(bwi_row *row)
{
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        bwi_value_init(&row->values[i]);
    row->line = 0;
}

void bwi_row_clear(bwi_row *row)
{
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        bwi_value_clear(&row->values[i]);
}

void bwi_row_write(bwi_string *text, const bwi_row *row, const bwi_fields *fields)
{
    for (size_t i = 0; i < fields->count; i++) {
        if (i > 0)
            bwi_string_add(text, " ");
        (void)bwi_value_write(&row->values[fields->order[i]], 0, bwi_string_sink, text);
    }
}

static int64_t saturate(const mpz_t number)
{
    return mpz_cmpabs_ui(number, (uint64_t)FAR_OFF) > 0 ? mpz_sgn(number) * FAR_OFF
                                                        : mpz_get_si(number);
}

int64_t bwi_coordinate(const bwi_value *value, int64_t origin)
{
    if (value->kind == BWI_VALUE_POWER)
        return FAR_OFF;
    const int64_t given = value->kind == BWI_VALUE_WORD ? value->word : saturate(value->number);
    return (given > FAR_OFF ? FAR_OFF : given < -FAR_OFF ? -FAR_OFF : given) - origin;
}

bw_status bwi_parse_coordinate(int64_t *coordinate, bwi_span text, bw_context *context)
{
    BWI_LOCAL(bwi_value, value);
    BWI_TRY(bwi_parse_expression(&value, text, BWI_POWERS_KEPT_IF_LARGE, context));
    *coordinate = bwi_coordinate(&value, 0);
    return BW_OK;
}

bw_status bwi_parse_side(bwi_side *side, bwi_span text, bw_context *context)
{
    const char *dots = bwi_span_find(text, "..");
    *side = (bwi_side){INT64_MIN, INT64_MAX};
    if (dots > text.start || dots == text.end)
        BWI_TRY(bwi_parse_coordinate(&side->least, (bwi_span){text.start, dots}, context));
    if (dots == text.end)
        side->most = side->least;
    if (text.end - dots > 2)
        BWI_TRY(bwi_parse_coordinate(&side->most, (bwi_span){dots + 2, text.end}, context));
    if (side->least > side->most)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' runs backward: A..B needs A <= B",
                        bwi_show(text).text);
    return BW_OK;
}

static int64_t from_origin(int64_t bound, int64_t origin)
{
    return bound == INT64_MIN || bound == INT64_MAX ? bound : bound - origin;
}

bw_rectangle bwi_rectangle_of(bwi_side x, bwi_side y, int64_t origin)
{
    return (bw_rectangle){from_origin(x.least, origin), from_origin(x.most, origin),
                          from_origin(y.least, origin), from_origin(y.most, origin)};
}

static bool is_size(bwi_role role)
{
    return role == BWI_ROLE_K || role == BWI_ROLE_N || role == BWI_ROLE_M;
}

/* A power is past any word. */
static bool is_below(const bwi_value *value, int64_t least)
{
    if (value->kind == BWI_VALUE_WORD)
        return value->word < least;
    return value->kind != BWI_VALUE_POWER && mpz_cmp_si(value->number, least) < 0;
}

static bw_status check_field(const bwi_value *value, size_t field, const bwi_fields *fields,
                             bw_context *context)
{
    if (value->kind == BWI_VALUE_WORD && value->word >= fields->origin &&
        value->word >= fields->least_k && value->word <= BWI_MAX_COORDINATE)
        return BW_OK;
    const bwi_role role = fields->roles[field];
    const char *name = fields->names[field];
    if (value->kind == BWI_VALUE_RANGE && !(is_size(role) && fields->allows_ranges))
        return BWI_FAIL(context, BW_INVALID, "%s must be one number%s, not a range", name,
                        is_size(role) ? " here" : "");
    if (!is_size(role))
        return BW_OK;
    if (is_below(value, fields->least_k))
        return fields->problem != BWI_COMMAND_TERM
                   ? BWI_FAIL(context, BW_INVALID, "%s must not be negative", name)
                   : BWI_FAIL(context, BW_INVALID,
                              "k must be at least the offset, %" PRId64
                              ", which is the index of the first term",
                              fields->least_k);
    if (role == BWI_ROLE_K)
        return BW_OK;
    if (bwi_coordinate(value, fields->origin) < 0)
        return BWI_FAIL(context, BW_INVALID, "%s must be at least 1 under --one-based", name);
    BWI_TEMPORARY(mpz, last);
    bwi_value_get_mpz(last, value, value->terms - 1);
    if (saturate(last) - fields->origin > BWI_MAX_COORDINATE)
        return BWI_FAIL(context, BW_LIMIT, "%s is past the limit of 2^62 (about 4.6e18)", name);
    return BW_OK;
}

bw_status bwi_row_parse_field(bwi_row *row, size_t field, bwi_span text, const bwi_fields *fields,
                              bw_context *context)
{
    bwi_value *value = &row->values[field];
    int64_t word = 0;
    if (bwi_parse_word(&word, text)) {
        bwi_value_set_word(value, word);
    } else if (fields->problem == BWI_COMMAND_NONE) {
        BWI_TRY(bwi_parse_side(&value->side, text, context));
        bwi_value_set_word(value, value->side.least);
        if (bwi_span_find(text, "..") != text.end)
            value->kind = BWI_VALUE_INTERVAL;
    } else if (bwi_span_find(text, "..") != text.end) {
        BWI_TRY(bwi_parse_range(value, text, context));
    } else {
        const bwi_power_rule powers = fields->roles[field] != BWI_ROLE_K ? BWI_POWERS_WRITTEN
                                      : fields->keeps_powers             ? BWI_POWERS_KEPT_IF_LARGE
                                                             : BWI_POWERS_KEPT_IF_NEEDED;
        BWI_TRY(bwi_parse_expression(value, text, powers, context));
    }
    return check_field(value, field, fields, context);
}

bw_status bwi_row_check_ranges(const bwi_row *row, const bwi_fields *fields, bw_context *context)
{
    const bwi_value *n = &row->values[BWI_PATHS_N], *m = &row->values[BWI_PATHS_M];
    if (fields->count > 1 && n->kind == BWI_VALUE_RANGE && m->kind == BWI_VALUE_RANGE &&
        n->terms != m->terms)
        return BWI_FAIL(context, BW_INVALID,
                        "two ranges advance together, but n has %" PRIu64
                        " terms and m has %" PRIu64,
                        n->terms, m->terms);
    return BW_OK;
}

bw_status bwi_row_check(const bwi_row *row, const bwi_fields *fields, bw_context *context)
{
    for (size_t i = 0; i < fields->count; i++)
        BWI_TRY(check_field(&row->values[i], i, fields, context));
    return bwi_row_check_ranges(row, fields, context);
}
