#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "text/arguments/stages.h"
#include "text/bounds.h"
#include "text/expression.h"
#include "text/input/fold.h"
#include "text/input/tokens.h"
#include "text/literal.h"
#include "text/names.h"

enum { MICROSECONDS = 1000000, LONGEST_DECIMAL = 40 };

/* Room for the value being read. */
typedef struct {
    bwi_request *request;
    bwi_string text;
    mpz_t number;
    bw_context *context;
} workspace;

static bw_status read_number(mpz_t number, workspace *work, const char *value)
{
    BWI_TRY(bwi_expand_argument(&work->text, value, &work->request->input, work->context));
    return bwi_parse_integer(number, bwi_string_span(&work->text), work->context);
}

static bw_status read_at_least(mpz_t number, workspace *work, const char *value, uint32_t least)
{
    BWI_TRY(read_number(number, work, value));
    if (mpz_cmp_ui(number, least) < 0)
        return BWI_FAIL(work->context, BW_INVALID, "'%s' is too small; the least is %" PRIu32,
                        bwi_show_span(bwi_string_span(&work->text)).text, least);
    return BW_OK;
}

static bw_status read_word(uint64_t *word, workspace *work, const char *value, uint32_t least,
                           uint32_t bits)
{
    BWI_TRY(read_at_least(work->number, work, value, least));
    if (mpz_sizeinbase(work->number, 2) > bits)
        return BWI_FAIL(work->context, BW_LIMIT, "'%s' is past the limit of 2^%" PRIu32 " - 1",
                        bwi_show_span(bwi_string_span(&work->text)).text, bits);
    *word = mpz_get_ui(work->number);
    return BW_OK;
}

/* A measure such as 0.5 or 1e3, times `scale`, rounded down to a word that is not 0. */
static bw_status read_measure(uint64_t *measure, workspace *work, bwi_span text, uint64_t scale)
{
    bwi_literal literal;
    bwi_span rest = text;
    if (bwi_literal_take(&literal, &rest) && rest.start == rest.end && literal.tens < 0 &&
        bwi_span_length(text) <= LONGEST_DECIMAL) {
        literal.tens += LONGEST_DECIMAL;
        bwi_literal_get_mpz(work->number, &literal);
        mpz_mul_ui(work->number, work->number, scale);
        for (size_t i = 0; i < LONGEST_DECIMAL; i++)
            mpz_fdiv_q_ui(work->number, work->number, 10);
    } else {
        BWI_TRY(bwi_parse_integer(work->number, text, work->context));
        mpz_mul_ui(work->number, work->number, scale);
    }
    if (mpz_sgn(work->number) <= 0)
        return BWI_FAIL(work->context, BW_INVALID, "'%s' is too small; it must be above 0",
                        bwi_show_span(text).text);
    *measure = mpz_fits_slong_p(work->number) ? mpz_get_ui(work->number) : INT64_MAX;
    return BW_OK;
}

static bw_status read_timeout(workspace *work, const char *value)
{
    uint64_t microseconds = 0;
    BWI_TRY(bwi_expand_argument(&work->text, value, &work->request->input, work->context));
    BWI_TRY(read_measure(&microseconds, work, bwi_string_span(&work->text), MICROSECONDS));
    work->request->timeout = (double)microseconds / MICROSECONDS;
    return BW_OK;
}

/* 512M, 512MB and 512MiB are all 512 * 2^20 bytes. */
static bw_status read_memory(workspace *work, const char *value)
{
    static const char units[] = "kmgt";
    BWI_TRY(bwi_expand_argument(&work->text, value, &work->request->input, work->context));
    bwi_span text = bwi_string_span(&work->text);
    uint64_t scale = 1, bytes = 0;
    if (!bwi_span_starts_with(text, "0x"))
        text.end -= bwi_span_ends_with(text, "ib") ? 2 : bwi_span_ends_with(text, "b");
    if (text.start < text.end && bwi_is_one_of(bwi_lower(text.end[-1]), units))
        scale <<= 10 * (strchr(units, bwi_lower(*--text.end)) - units + 1);
    if (read_measure(&bytes, work, bwi_span_trim(text, " "), scale) != BW_OK)
        return BWI_FAIL(work->context, BW_INVALID, "'%s' is not a size such as 512M or 8G",
                        bwi_show_span(bwi_span_of(value)).text);
    bw_context_set_max_memory(work->context, bytes);
    return BW_OK;
}

static bw_status read_choice(workspace *work, bwi_option option, const char *value)
{
    bwi_request *request = work->request;
    const bwi_span name = bwi_span_of(value);
    const char *choice = NULL;
    for (size_t i = 0; (choice = bwi_option_choice(option, request->command, i)) != NULL; i++)
        if (bwi_span_is(name, choice))
            break;
    if (choice == NULL) {
        bwi_set_message(work->context, "'%s' is not a choice for %s", bwi_show_span(name).text,
                        BWI_COMMANDS[request->command].name);
        bwi_suggest_choice(work->context, option, request->command, name);
        return BW_INVALID;
    }
    const size_t index = bwi_find_choice(option, name);
    if (option == BWI_OPTION_FORMAT)
        request->format = (bwi_format)index;
    else if (option == BWI_OPTION_LAYOUT)
        request->layout = (bwi_data_layout)index;
    else
        bw_context_set_algorithm(work->context, (bw_algorithm)index);
    return BW_OK;
}

static bw_status order_fields(bwi_fields *fields, const bwi_tokens *names, bw_context *context)
{
    uint32_t roles = 0, seen = 0;
    for (size_t i = 0; i < names->count; i++)
        roles |= 1U << bwi_role_named(names->items[i].text);
    for (size_t i = 0; i < names->count; i++) {
        const bwi_span name = names->items[i].text;
        const size_t field = bwi_field_of_role(fields, bwi_role_named(name), roles);
        if (field == fields->count) {
            bwi_set_message(context, "'%s' names no field", bwi_show_span(name).text);
            bwi_suggest(context, name, fields->names, fields->count);
            return BW_INVALID;
        }
        if ((seen >> field & 1) != 0)
            return BWI_FAIL(context, BW_INVALID, "%s is named twice", fields->names[field]);
        seen |= 1U << field;
        fields->order[i] = field;
    }
    for (size_t field = 0; field < fields->count; field++)
        if ((seen >> field & 1) == 0)
            return BWI_FAIL(context, BW_INVALID, "%s is missing; name each field once",
                            fields->names[field]);
    fields->is_ordered = true;
    return BW_OK;
}

static bw_status read_fields(workspace *work, const char *value)
{
    bwi_tokens names = {0};
    bwi_tokens_split(&names, bwi_fold(&work->text, bwi_span_of(value)));
    const bw_status status = order_fields(&work->request->fields, &names, work->context);
    bwi_tokens_clear(&names);
    return status;
}

static bw_status read_form(workspace *work, bw_form form, const char *value)
{
    work->request->form = form;
    if (value == NULL)
        return BW_OK;
    return read_at_least(work->request->parameter, work, value, form == BW_FORM_VALUATION ? 2 : 1);
}

static bw_status read_threads(workspace *work, const char *value)
{
    BWI_TRY(read_at_least(work->number, work, value, 1));
    const bool is_many = mpz_cmp_ui(work->number, BWI_MAX_THREADS_ASKED) > 0;
    bw_context_set_threads(work->context,
                           is_many ? BWI_MAX_THREADS_ASKED : (uint32_t)mpz_get_ui(work->number));
    return BW_OK;
}

static bw_status read_setting(workspace *work, bwi_option option, const char *value)
{
    bwi_request *request = work->request;
    switch (option) {
    case BWI_OPTION_FIELDS:
        return read_fields(work, value);
    case BWI_OPTION_ENCODING:
        return bwi_check_encoding(value, work->context);
    case BWI_OPTION_MOD:
        return read_form(work, BW_FORM_RESIDUE, value);
    case BWI_OPTION_DIGITS:
        return read_form(work, BW_FORM_DIGITS, value);
    case BWI_OPTION_LEADING:
        return read_form(work, BW_FORM_LEADING, value);
    case BWI_OPTION_TRAILING:
        return read_form(work, BW_FORM_TRAILING, value);
    case BWI_OPTION_VALUATION:
        return read_form(work, BW_FORM_VALUATION, value);
    case BWI_OPTION_FORMAT:
    case BWI_OPTION_LAYOUT:
    case BWI_OPTION_ALGORITHM:
        return read_choice(work, option, value);
    case BWI_OPTION_OFFSET:
        return read_number(request->offset, work, value);
    case BWI_OPTION_EVERY:
        return read_at_least(request->every, work, value, 1);
    case BWI_OPTION_FIRST:
        return read_at_least(request->first, work, value, 0);
    case BWI_OPTION_PRECISION:
        return read_word(&request->precision, work, value, 1, 63);
    case BWI_OPTION_TESTS:
        return read_word(&request->tests, work, value, 1, 63);
    case BWI_OPTION_QUERIES:
        return read_word(&request->queries, work, value, 1, 63);
    case BWI_OPTION_MAX:
        return read_word(&request->max, work, value, 0, 63);
    case BWI_OPTION_SEED:
        return read_word(&request->seed, work, value, 0, 64);
    case BWI_OPTION_TIMEOUT:
        return read_timeout(work, value);
    case BWI_OPTION_THREADS:
        return read_threads(work, value);
    case BWI_OPTION_MAX_MEMORY:
        return read_memory(work, value);
    default:
        return BW_OK;
    }
}

static void apply_flags(bwi_request *request, bw_context *context)
{
    bwi_fields *fields = &request->fields;
    fields->origin = request->given[BWI_OPTION_ONE_BASED];
    fields->allows_ranges = BWI_COMMANDS[request->command].kind != BWI_JUDGING;
    fields->keeps_powers = request->form == BW_FORM_RESIDUE || request->form == BW_FORM_TRAILING;
    if (request->given[BWI_OPTION_ROW_COLUMN])
        bwi_fields_put_rows_first(fields);
    if (request->given[BWI_OPTION_CROSS_CHECK])
        bw_context_set_cross_check(context, true);
    if (request->given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(context, INFINITY);
}

bw_status bwi_read_settings(bwi_request *request, bw_context *context)
{
    workspace work = {.request = request, .context = context};
    bw_status status = BW_OK;
    mpz_init(work.number);
    bwi_fields_init(&request->fields, request->problem);
    for (size_t option = 0; option < BWI_OPTION_COUNT && status == BW_OK; option++) {
        if (request->given[option])
            status = read_setting(&work, (bwi_option)option, request->text[option]);
        if (status != BW_OK)
            bwi_blame(context, BWI_OPTIONS[option].name);
    }
    mpz_clear(work.number);
    bwi_string_clear(&work.text);
    BWI_TRY(status);
    if (request->given[BWI_OPTION_OFFSET] && BWI_COMMANDS[request->command].kind == BWI_COUNTING &&
        request->format != BWI_FORMAT_BFILE)
        return BWI_FAIL(context, BW_INVALID, "--offset numbers a b-file; add --format bfile");
    apply_flags(request, context);
    return BW_OK;
}
