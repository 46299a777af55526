#include "text/row.h"

#include "board/geometry.h"

/* ---- Fields and their names ---- */

const char *bwi_axis_name(size_t axis, size_t dimension)
{
    static const char *const letters[] = {"x", "y", "z"};
    static const char *const numbered[] = {"x1", "x2", "x3", "x4", "x5", "x6"};
    return (dimension <= BWI_LENGTH(letters) ? letters : numbered)[axis];
}

bool bwi_take_axis(size_t *axis, bwi_span *text)
{
    bwi_span rest = *text;
    if (rest.start == rest.end || !bwi_is_one_of(bwi_lower(*rest.start), "xyz"))
        return false;
    *axis = (size_t)(bwi_lower(*rest.start++) - 'x');
    const bool has_subscript = bwi_span_take(&rest, "_");
    const bwi_span digits = {rest.start, bwi_span_skip_digits(rest)};
    if (has_subscript || digits.start < digits.end) {
        if (*axis != 0 || bwi_span_length(digits) != 1 || !bwi_is_one_of(*digits.start, "123456"))
            return false;
        *axis = (size_t)(*digits.start - '1');
    }
    text->start = digits.end;
    return true;
}

static void add_field(bwi_fields *fields, bwi_role role, const char *name)
{
    fields->roles[fields->count] = role;
    fields->names[fields->count] = name;
    fields->order[fields->count] = fields->count;
    fields->count++;
}

static bool is_of_paths(const bwi_fields *fields)
{
    return fields->problem == BWI_COMMAND_PATHS || fields->problem == BWI_COMMAND_PAWN;
}

void bwi_fields_init(bwi_fields *fields, bwi_command problem, size_t dimension)
{
    *fields = (bwi_fields){.problem = problem, .dimension = dimension, .allows_ranges = true};
    const bool has_square = problem != BWI_COMMAND_WALK && problem != BWI_COMMAND_TERM;
    for (size_t axis = 0; has_square && axis < dimension; axis++) {
        const bool is_side = is_of_paths(fields) && dimension <= 2;
        add_field(fields, (bwi_role)(axis + (is_side && dimension == 2 ? BWI_ROLE_N : BWI_ROLE_X)),
                  !is_side    ? bwi_axis_name(axis, dimension)
                  : axis == 0 ? "n"
                              : "m");
    }
    if (problem == BWI_COMMAND_PAWN) {
        add_field(fields, BWI_ROLE_HORSE_X, "horse_x");
        add_field(fields, BWI_ROLE_HORSE_Y, "horse_y");
    }
    if (problem == BWI_COMMAND_KNIGHT || !has_square)
        add_field(fields, BWI_ROLE_K, "k");
}

/* Pairs are the fields 0, 1 and 2, 3. */
void bwi_fields_put_rows_first(bwi_fields *fields)
{
    bool has_row[2] = {false};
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

static bwi_role role_spelled(const char *bare)
{
    for (size_t role = 0; role < BWI_LENGTH(SPELLINGS); role++)
        for (size_t i = 0; i < MOST_SPELLINGS && SPELLINGS[role][i] != NULL; i++)
            if (bare[0] == SPELLINGS[role][i][0] && strcmp(bare, SPELLINGS[role][i]) == 0)
                return (bwi_role)role;
    return BWI_ROLE_NONE;
}

bwi_role bwi_role_named(bwi_span name, const bwi_fields *fields)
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
    const bwi_role role = role_spelled(bare);
    if (fields->dimension == 2 || bwi_count_axes(fields) == 0)
        return role;
    bwi_span rest = {bare, bare + length};
    size_t axis = 0;
    if (bwi_take_axis(&axis, &rest) && rest.start == rest.end)
        return (bwi_role)axis;
    return role == BWI_ROLE_N ? BWI_ROLE_X : role == BWI_ROLE_M ? BWI_ROLE_Y : role;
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
    return bwi_field_of_role(fields, bwi_role_named(name, fields), 0) < fields->count;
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

void bwi_box_set_side(bw_box *box, size_t axis, bwi_side side, int64_t origin)
{
    box->low.at[axis] = from_origin(side.least, origin);
    box->high.at[axis] = from_origin(side.most, origin);
}

/* A power is past any word. */
static bool is_below(const bwi_value *value, int64_t least)
{
    if (value->kind == BWI_VALUE_WORD)
        return value->word < least;
    return value->kind != BWI_VALUE_POWER && mpz_cmp_si(value->number, least) < 0;
}

/* The common case, which any field may hold. */
static bool is_plain(const bwi_value *value, const bwi_fields *fields)
{
    return value->kind == BWI_VALUE_WORD && value->word >= fields->origin &&
           value->word >= fields->least_k && value->word <= BWI_MAX_COORDINATE;
}

static bw_status check_field(const bwi_value *value, size_t field, const bwi_fields *fields,
                             bw_context *context)
{
    const bwi_role role = fields->roles[field];
    const char *name = fields->names[field];
    const bool is_size = role == BWI_ROLE_K || (is_of_paths(fields) && field < fields->dimension);
    if (value->kind == BWI_VALUE_RANGE && !(is_size && fields->allows_ranges))
        return BWI_FAIL(context, BW_INVALID, "%s must be one number%s, not a range", name,
                        is_size ? " here" : "");
    if (!is_size)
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
    return is_plain(value, fields) ? BW_OK : check_field(value, field, fields, context);
}

bw_status bwi_row_check_ranges(const bwi_row *row, const bwi_fields *fields, bw_context *context)
{
    const bwi_value *values = row->values;
    for (size_t first = 0, i = 1; is_of_paths(fields) && i < bwi_count_axes(fields); i++) {
        if (values[first].kind != BWI_VALUE_RANGE)
            first = i;
        else if (values[i].kind == BWI_VALUE_RANGE && values[i].terms != values[first].terms)
            return BWI_FAIL(
                context, BW_INVALID,
                "two ranges advance together, but %s has %" PRIu64 " terms and %s has %" PRIu64,
                fields->names[first], values[first].terms, fields->names[i], values[i].terms);
    }
    return BW_OK;
}

bw_status bwi_row_check(const bwi_row *row, const bwi_fields *fields, bw_context *context)
{
    bool has_range = false;
    for (size_t i = 0; i < fields->count; i++) {
        if (is_plain(&row->values[i], fields))
            continue;
        BWI_TRY(check_field(&row->values[i], i, fields, context));
        has_range |= row->values[i].kind == BWI_VALUE_RANGE;
    }
    return has_range ? bwi_row_check_ranges(row, fields, context) : BW_OK;
}
