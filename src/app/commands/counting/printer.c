#include "app/commands/counting/printer.h"

#include "api/counter.h"
#include "app/io/clock.h"
#include "text/json.h"

/* A longer answer is shortened for a terminal, to ends that fit 80 columns. */
enum { TERMINAL_DIGITS = 10000, END_DIGITS = 28 };
enum { BFILE_DIGITS = 1000 };

/* A page's remarks. */
enum { SHORTENED = 1, LONG_FOR_BFILE = 2, FRACTION_IN_BFILE = 4 };

/* Text is written in blocks of about this many bytes. */
enum { BLOCK_SIZE = 1 << 16 };
/* A line of a stream waits no longer than this for the next. */
static const double FLUSH_SECONDS = 0.02;

static const char *const ANSWER_NAMES[] = {
    [BW_FORM_EXACT] = "count",       [BW_FORM_RESIDUE] = "count",
    [BW_FORM_DIGITS] = "digits",     [BW_FORM_LEADING] = "leading",
    [BW_FORM_TRAILING] = "trailing", [BW_FORM_VALUATION] = "valuation",
    [BW_FORM_DECIMAL] = "decimal"};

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
    if (page->spill == NULL || digits->count < BLOCK_SIZE) {
        bwi_string_add_bytes(&page->text, text, length);
        return true;
    }
    const size_t held = page->text.length;
    page->text.length = page->whole = 0;
    return cli_output_write(page->spill, page->text.text, held) &&
           cli_output_write(page->spill, text, length);
}

static void keep_ends(digit_run *digits, const char *text, size_t length)
{
    if (digits->count < TERMINAL_DIGITS) {
        const size_t room = TERMINAL_DIGITS - digits->count;
        bwi_string_add_bytes(&digits->page->text, text, length < room ? length : room);
    }
    digits->count += length;
    const size_t fresh = length < END_DIGITS ? length : END_DIGITS;
    memmove(digits->last, digits->last + fresh, END_DIGITS - fresh);
    memcpy(digits->last + END_DIGITS - fresh, text + length - fresh, fresh);
}

static void end_run(digit_run *digits)
{
    cli_page *page = digits->page;
    if (digits->count > TERMINAL_DIGITS) {
        page->text.length -= TERMINAL_DIGITS - END_DIGITS;
        bwi_string_printf(&page->text, "...%.*s (%" PRIu64 " digits)", END_DIGITS, digits->last,
                          digits->count);
        page->remarks |= SHORTENED;
    }
    digits->count = 0;
}

/* Each run of digits is shortened apart, so a sign, a point or a fraction's bar always shows. */
static bool take_ends(void *data, const char *text, size_t length)
{
    digit_run *digits = data;
    for (const char *mark = "-./"; *mark != '\0'; mark++) {
        const char *at = memchr(text, *mark, length);
        if (at == NULL)
            continue;
        keep_ends(digits, text, (size_t)(at - text));
        end_run(digits);
        bwi_string_add_bytes(&digits->page->text, at, 1);
        length -= (size_t)(at + 1 - text);
        text = at + 1;
    }
    keep_ends(digits, text, length);
    return true;
}

static bw_status write_value(const bw_answer *answer, int radix, bw_sink_fn sink, void *data,
                             bw_context *context)
{
    BWI_TEMPORARY(mpz, numerator);
    BWI_TRY(bwi_answer_get_mpz(numerator, answer, context));
    BWI_SCOPED(bwi_string_clear) bwi_string spelled = {0};
    bwi_string_add_mpz(&spelled, numerator, radix);
    if (mpz_sgn(answer->denominator) != 0) {
        bwi_string_add(&spelled, "/");
        bwi_string_add_mpz(&spelled, answer->denominator, radix);
    }
    return bwi_write_text(spelled.text, spelled.length, sink, data, context);
}

static bw_status add_answer(cli_page *page, const bw_answer *answer, bw_context *context)
{
    const cli_printer *printer = page->printer;
    const bool bfile = printer->format == BWI_FORMAT_BFILE;
    if (bfile && bw_answer_is_infinite(answer))
        return BWI_FAIL(context, BW_INVALID,
                        "a count of 0 has the valuation inf, which a b-file cannot hold");
    digit_run digits = {.page = page};
    const bool shortens = printer->run->output->is_terminal;
    const bw_sink_fn sink = shortens ? take_ends : take_all;
    BWI_TRY(printer->radix != 0 ? write_value(answer, printer->radix, sink, &digits, context)
                                : bw_answer_write(answer, sink, &digits, context));
    if (bfile && digits.count > (uint64_t)BFILE_DIGITS + (answer->is_negative && !shortens))
        page->remarks |= LONG_FOR_BFILE;
    if (bfile && (answer->places > 0 || mpz_sgn(answer->denominator) != 0))
        page->remarks |= FRACTION_IN_BFILE;
    if (shortens)
        end_run(&digits);
    return BW_OK;
}

/* ---- What stands around them ---- */

static void add_value(bwi_string *text, const bwi_result *result, size_t field, char after)
{
    (void)bwi_value_write(result->values[field], result->position, bwi_string_sink, text);
    bwi_string_add_bytes(text, &after, 1);
}

static void add_vertex(bwi_string *text, const cli_printer *printer, const char *name)
{
    if (printer->format == BWI_FORMAT_JSON) {
        bwi_json_string(text, "vertex", name);
        return;
    }
    BWI_SCOPED(bwi_string_clear) bwi_string shown = {0};
    const bool is_csv = printer->format == BWI_FORMAT_CSV;
    if (is_csv && !printer->run->output->is_terminal)
        bwi_string_add(&shown, name);
    else
        bwi_escape(&shown, BWI_FOR_TERMINAL, name, strlen(name), SIZE_MAX);
    (is_csv ? bwi_escape_cell : bwi_string_append)(text, bwi_string_span(&shown));
    bwi_string_add(text, is_csv ? "," : " ");
}

/* Numbers need no escaping, so JSON's strings are opened here and written in place. */
static void add_opening(bwi_string *text, const cli_printer *printer, const bwi_result *result)
{
    const bwi_fields *fields = &printer->fields;
    if (result->vertex != NULL)
        add_vertex(text, printer, result->vertex);
    if (printer->format == BWI_FORMAT_JSON) {
        for (size_t i = 0; i < fields->count; i++) {
            bwi_json_raw(text, fields->names[i], "\"");
            add_value(text, result, i, '"');
        }
        bwi_json_raw(text, ANSWER_NAMES[printer->run->request->form], "\"");
    } else if (printer->format == BWI_FORMAT_CSV) {
        for (size_t i = 0; i < fields->count; i++)
            add_value(text, result, i, ',');
    } else if (printer->run->request->shortest) {
        add_value(text, result, fields->count - 1, ' ');
    } else if (printer->run->request->given[BWI_OPTION_TABLE] && result->vertex == NULL) {
        for (size_t axis = 0; axis < fields->dimension; axis++)
            add_value(text, result, axis, ' ');
    }
}

bw_status cli_add_line(void *data, const bwi_result *result, bw_context *context)
{
    cli_page *page = data;
    add_opening(&page->text, page->printer, result);
    const bw_status status = add_answer(page, result->answer, context);
    if (status == BW_OK) {
        bwi_string_add_bytes(&page->text, page->printer->ending.text, page->printer->ending.length);
        page->whole = page->text.length;
    }
    page->text.length = page->whole;
    return status;
}

/* ---- The printer ---- */

static void spell_ending(bwi_string *ending, const bwi_request *request)
{
    const bool is_json = request->format == BWI_FORMAT_JSON;
    bwi_string_add(ending, is_json ? "\"" : "");
    if (request->form == BW_FORM_RESIDUE && is_json)
        bwi_json_integer(ending, "modulus", request->parameter);
    if (request->form == BW_FORM_RESIDUE && request->format == BWI_FORMAT_CSV) {
        bwi_string_add(ending, ",");
        bwi_string_add_mpz(ending, request->parameter, 10);
    }
    bwi_string_add(ending, is_json ? "}\n" : "\n");
}

bw_status cli_printer_open(cli_printer *printer, const cli_run *run)
{
    const bwi_request *request = run->request;
    *printer = (cli_printer){.run = run,
                             .format = request->format,
                             .fields = request->fields,
                             .page = {.printer = printer, .spill = run->output}};
    if (request->given[BWI_OPTION_TABLE] && !bwi_request_has_graph(request))
        bwi_fields_init(&printer->fields,
                        request->family == BW_WALKS ? BWI_COMMAND_KNIGHT : request->problem,
                        request->fields.dimension);
    if (request->format == BWI_FORMAT_HEX)
        printer->radix = 16;
    /* Trailing digits may start with zeros, and a b-file's terms may not. */
    if (request->format == BWI_FORMAT_BFILE && request->form == BW_FORM_TRAILING)
        printer->radix = 10;
    spell_ending(&printer->ending, request);
    mpz_init_set(printer->next_index, request->offset);
    return bwi_solver_open(&printer->solver, request, run->context);
}

void cli_printer_close(cli_printer *printer)
{
    bwi_solver_close(&printer->solver);
    mpz_clear(printer->next_index);
    bwi_string_clear(&printer->page.text);
    bwi_string_clear(&printer->ending);
}

static void begin_line(cli_printer *printer)
{
    bwi_string *text = &printer->page.text;
    if (printer->lines++ == 0 && printer->format == BWI_FORMAT_CSV) {
        const bwi_request *request = printer->run->request;
        const bw_form form = request->form;
        if (request->given[BWI_OPTION_TABLE] && bwi_request_has_graph(request))
            bwi_string_add(text, "vertex,");
        for (size_t i = 0; i < printer->fields.count; i++)
            bwi_string_printf(text, "%s,", printer->fields.names[i]);
        bwi_string_printf(text, "%s%s\n", ANSWER_NAMES[form],
                          form == BW_FORM_RESIDUE ? ",modulus" : "");
    }
    if (printer->format == BWI_FORMAT_BFILE) {
        bwi_string_add_mpz(text, printer->next_index, 10);
        bwi_string_add(text, " ");
        mpz_add_ui(printer->next_index, printer->next_index, 1);
    }
}

bw_status cli_print_line(void *data, const bwi_result *result, bw_context *context)
{
    cli_printer *printer = data;
    const bwi_solver *solver = &printer->solver;
    if (solver->is_range)
        cli_progress_of_whole("terms of the range",
                              (double)result->position / (double)solver->terms);
    begin_line(printer);
    BWI_TRY(cli_add_line(&printer->page, result, context));
    const bool due = printer->page.whole >= BLOCK_SIZE || cli_roughly_now() >= printer->flush_time;
    return due ? cli_printer_flush(printer) : BW_OK;
}

bw_status cli_printer_copy_line(cli_printer *printer, const char *text, size_t length)
{
    cli_page *page = &printer->page;
    begin_line(printer);
    bwi_string_add_bytes(&page->text, text, length);
    page->whole = page->text.length;
    return page->whole >= BLOCK_SIZE ? cli_printer_flush(printer) : BW_OK;
}

bw_status cli_printer_flush(cli_printer *printer)
{
    cli_page *page = &printer->page;
    const bool written = cli_output_write(printer->run->output, page->text.text, page->whole);
    page->text.length = page->whole = 0;
    printer->flush_time = cli_roughly_now() + FLUSH_SECONDS;
    if (!written)
        return BW_SYSTEM;
    cli_note_conventions(printer->notes | bw_context_take_notes(printer->run->context));
    if (page->remarks & SHORTENED)
        cli_note("shortened for a terminal; a pipe or --output FILE gets it all");
    if (page->remarks & LONG_FOR_BFILE)
        cli_note("some terms have over %d digits, which OEIS advises against in a b-file",
                 BFILE_DIGITS);
    if (page->remarks & FRACTION_IN_BFILE)
        cli_note("some terms are not integers, which OEIS does not take in a b-file");
    printer->notes = page->remarks = 0;
    return BW_OK;
}
