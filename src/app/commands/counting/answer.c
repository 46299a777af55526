#include "app/commands/counting/answer.h"

#include <inttypes.h>

#include "app/commands/counting/explain.h"
#include "app/commands/picture/picture.h"
#include "base/context.h"

/* A plot shows nothing until its last term, so unlike a stream it cannot be left early. */
enum { MOST_PLOTTED_TERMS = 100000000 };

/* The field that runs through a range, or else the one that could: K, or N. */
static size_t running_field(const bwi_row *row, const bwi_request *request)
{
    if (request->family == BW_WALKS)
        return request->fields.count - 1;
    const bool only_m_runs = row->values[BWI_PATHS_N].kind != BWI_VALUE_RANGE &&
                             row->values[BWI_PATHS_M].kind == BWI_VALUE_RANGE;
    return only_m_runs ? BWI_PATHS_M : BWI_PATHS_N;
}

/* Why the row cannot be shown as asked, or NULL. */
static const char *misfit(const cli_printer *printer)
{
    const bwi_request *request = printer->run->request;
    const bool table = request->given[BWI_OPTION_TABLE];
    const bool range = printer->solver->task.is_range;
    if (table && range)
        return "--table shows one query, not a range";
    if (request->format != BWI_FORMAT_SVG)
        return NULL;
    if (!table && !range)
        return "--format svg draws a --table, or a range such as 0..100";
    return printer->lines > 0 ? "--format svg draws only one query" : NULL;
}

/* Without --offset, a b-file's index is K or N itself. Returns why that cannot be, or NULL. */
static const char *index_by_query(cli_printer *printer, const bwi_row *row)
{
    const bwi_value *running = &row->values[running_field(row, printer->run->request)];
    if (running->kind == BWI_VALUE_POWER)
        return "K is too large to be an index of a b-file; give the first with --offset";
    for (size_t i = 0; i < printer->style.fields.count; i++)
        if (row->values[i].kind == BWI_VALUE_RANGE && mpz_cmp_ui(row->values[i].step, 1) > 0)
            return "a b-file's indexes are consecutive, so a range with a step needs --offset";
    mpz_t index;
    mpz_init(index);
    bwi_value_get_mpz(index, running, 0);
    const bool follows = printer->lines == 0 || mpz_cmp(index, printer->next_index) == 0;
    mpz_swap(printer->next_index, index);
    mpz_clear(index);
    return follows ? NULL
                   : "a b-file's indexes are consecutive, and these queries are not; "
                     "--offset numbers them in order";
}

static int draw_plot(cli_printer *printer, const bwi_row *row)
{
    const cli_run *run = printer->run;
    const uint64_t terms = printer->solver->task.terms;
    if (terms > MOST_PLOTTED_TERMS)
        return cli_error(CLI_LIMIT,
                         "the plot needs %" PRIu64 " terms, and the limit is %d; a STEP would "
                         "work, as in A..B..STEP",
                         terms, MOST_PLOTTED_TERMS);
    printer->lines++;
    return cli_printer_check(printer,
                             picture_plot(run, printer->solver, running_field(row, run->request)));
}

static int draw_table(cli_printer *printer)
{
    const cli_run *run = printer->run;
    if (printer->lines++ > 0)
        (void)fputc('\n', cli_output_stream(run->output));
    const bool is_svg = run->request->format == BWI_FORMAT_SVG;
    return cli_check((is_svg ? picture_heat_map : picture_table)(run, printer->solver),
                     run->context);
}

int cli_answer_row(cli_printer *printer, const bwi_row *row)
{
    const bwi_request *request = printer->run->request;
    const bwi_format format = request->format;
    bwi_solver *solver = printer->solver;
    const bw_status status = bwi_solver_set(solver, row);
    if (status != BW_OK)
        return cli_printer_check(printer, status);
    if (request->given[BWI_OPTION_EXPLAIN])
        return cli_printer_check(printer, cli_explain(cli_output_stream(printer->run->output),
                                                      solver, printer->lines++ == 0));
    const char *objection = misfit(printer);
    if (objection == NULL && format == BWI_FORMAT_BFILE && !request->given[BWI_OPTION_OFFSET])
        objection = index_by_query(printer, row);
    if (objection != NULL)
        return cli_printer_check(printer, BWI_FAIL(solver->context, BW_INVALID, "%s", objection));
    if (request->given[BWI_OPTION_TABLE] && format != BWI_FORMAT_JSON && format != BWI_FORMAT_CSV)
        return draw_table(printer);
    if (format == BWI_FORMAT_SVG)
        return draw_plot(printer, row);
    return cli_printer_check(printer, bwi_solve(solver, cli_print_line, printer));
}
