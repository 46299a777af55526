#include "app/commands/counting/record.h"

#include <inttypes.h>

#include "api/answer.h"

/* Digits kept at each end of a shortened answer, which then fits 80 columns. */
enum { END_DIGITS = 28, LENGTH_SIZE = 40 };

static const char *const ANSWER_NAMES[] = {
    [BW_FORM_EXACT] = "count",       [BW_FORM_RESIDUE] = "count",
    [BW_FORM_DIGITS] = "digits",     [BW_FORM_LEADING] = "leading",
    [BW_FORM_TRAILING] = "trailing", [BW_FORM_VALUATION] = "valuation"};

void cli_style_init(cli_style *style, const cli_run *run)
{
    const bwi_request *request = run->request;
    *style = (cli_style){.format = request->format,
                         .fields = request->fields,
                         .answer_name = ANSWER_NAMES[request->form],
                         .shows_moves = request->shortest,
                         .shortens = cli_output_is_terminal(run->output)};
    if (request->given[BWI_OPTION_TABLE] && request->family == BW_WALKS)
        bwi_fields_init(&style->fields, BWI_COMMAND_KNIGHT);
    if (style->format == BWI_FORMAT_HEX)
        style->radix = 16;
    /* Trailing digits may start with zeros, and a b-file's terms may not. */
    if (style->format == BWI_FORMAT_BFILE && request->form == BW_FORM_TRAILING)
        style->radix = 10;
    const bool has_columns = style->format == BWI_FORMAT_JSON || style->format == BWI_FORMAT_CSV;
    if (request->form == BW_FORM_RESIDUE && has_columns)
        bwi_string_add_mpz(&style->modulus, request->parameter, 10);
}

void cli_style_clear(cli_style *style)
{
    bwi_string_clear(&style->modulus);
}

void cli_add_header(bwi_string *text, const cli_style *style)
{
    if (style->format != BWI_FORMAT_CSV)
        return;
    for (size_t i = 0; i < style->fields.count; i++) {
        bwi_string_add(text, style->fields.names[i]);
        bwi_string_add(text, ",");
    }
    bwi_string_add(text, style->answer_name);
    bwi_string_add(text, style->modulus.length > 0 ? ",modulus\n" : "\n");
}

cli_record cli_record_of(const bwi_row *row, const bw_answer *answer)
{
    cli_record record = {.answer = answer};
    for (size_t i = 0; i < BWI_MAX_FIELDS; i++)
        record.values[i] = &row->values[i];
    return record;
}

/* ---- The answer's digits ---- */

typedef struct {
    cli_page *page;
    uint64_t count;
    char last[END_DIGITS];
} digit_run;

static bool take_all(void *data, const char *text, size_t length)
{
    digit_run *digits = data;
    cli_page *page = digits->page;
    digits->count += length;
    if (page->spill == NULL || digits->count < CLI_BLOCK_SIZE) {
        bwi_string_add_bytes(&page->text, text, length);
        return true;
    }
    const size_t held = page->text.length;
    page->text.length = page->whole = 0;
    return cli_output_write(page->spill, page->text.text, held) &&
           cli_output_write(page->spill, text, length);
}

static bool take_ends(void *data, const char *text, size_t length)
{
    digit_run *digits = data;
    if (digits->count < CLI_TERMINAL_DIGITS) {
        const size_t room = CLI_TERMINAL_DIGITS - digits->count;
        bwi_string_add_bytes(&digits->page->text, text, length < room ? length : room);
    }
    digits->count += length;
    const size_t fresh = length < END_DIGITS ? length : END_DIGITS;
    memmove(digits->last, digits->last + fresh, END_DIGITS - fresh);
    memcpy(digits->last + END_DIGITS - fresh, text + length - fresh, fresh);
    return true;
}

static void shorten(const digit_run *digits)
{
    bwi_string *text = &digits->page->text;
    char length[LENGTH_SIZE];
    (void)snprintf(length, sizeof length, " (%" PRIu64 " digits)", digits->count);
    text->length -= CLI_TERMINAL_DIGITS - END_DIGITS;
    bwi_string_add(text, "...");
    bwi_string_add_bytes(text, digits->last, END_DIGITS);
    bwi_string_add(text, length);
    digits->page->remarks |= CLI_SHORTENED;
}

static bw_status write_value(const bw_answer *answer, int radix, bw_sink_fn sink, void *data,
                             bw_context *context)
{
    mpz_t value;
    mpz_init(value);
    bwi_string spelled = {0};
    bw_status status = bwi_answer_get_mpz(value, answer, context);
    if (status == BW_OK)
        bwi_string_add_mpz(&spelled, value, radix);
    mpz_clear(value);
    if (status == BW_OK)
        status = bwi_write_text(spelled.text, spelled.length, sink, data, context);
    bwi_string_clear(&spelled);
    return status;
}

static bw_status add_answer(cli_page *page, const cli_style *style, const bw_answer *answer,
                            bw_context *context)
{
    const bool bfile = style->format == BWI_FORMAT_BFILE;
    if (bfile && bw_answer_is_infinite(answer)) {
        page->remarks |= CLI_INFINITE_IN_BFILE;
        return BW_INVALID;
    }
    digit_run digits = {.page = page};
    const bw_sink_fn sink = style->shortens ? take_ends : take_all;
    const bw_status status = style->radix != 0
                                 ? write_value(answer, style->radix, sink, &digits, context)
                                 : bw_answer_write(answer, sink, &digits, context);
    if (status == BW_OK && style->shortens && digits.count > CLI_TERMINAL_DIGITS)
        shorten(&digits);
    if (status == BW_OK && bfile && digits.count > CLI_BFILE_DIGITS)
        page->remarks |= CLI_LONG_FOR_BFILE;
    return status;
}

/* ---- What stands around them ---- */

static void add_value(bwi_string *text, const cli_record *record, size_t field)
{
    (void)bwi_value_write(record->values[field], record->position, bwi_string_sink, text);
}

static void add_opening(bwi_string *text, const cli_style *style, const cli_record *record)
{
    if (style->format == BWI_FORMAT_JSON) {
        bwi_string_add(text, "{\"");
        for (size_t i = 0; i < style->fields.count; i++) {
            bwi_string_add(text, style->fields.names[i]);
            bwi_string_add(text, "\":\"");
            add_value(text, record, i);
            bwi_string_add(text, "\",\"");
        }
        bwi_string_add(text, style->answer_name);
        bwi_string_add(text, "\":\"");
    } else if (style->format == BWI_FORMAT_CSV) {
        for (size_t i = 0; i < style->fields.count; i++) {
            add_value(text, record, i);
            bwi_string_add(text, ",");
        }
    } else if (style->shows_moves) {
        add_value(text, record, style->fields.count - 1);
        bwi_string_add(text, " ");
    }
}

static void add_ending(bwi_string *text, const cli_style *style)
{
    const bool json = style->format == BWI_FORMAT_JSON;
    if (style->modulus.length > 0) {
        bwi_string_add(text, json ? "\",\"modulus\":\"" : ",");
        bwi_string_add_bytes(text, style->modulus.text, style->modulus.length);
    }
    if (json)
        bwi_string_add(text, "\"}");
    bwi_string_add(text, "\n");
}

bw_status cli_add_record(cli_page *page, const cli_style *style, const cli_record *record,
                         bw_context *context)
{
    add_opening(&page->text, style, record);
    const bw_status status = add_answer(page, style, record->answer, context);
    if (status == BW_OK) {
        add_ending(&page->text, style);
        page->whole = page->text.length;
    }
    page->text.length = page->whole;
    return status;
}
