#include "app/commands/counting/solver.h"

void cli_solver_init(cli_solver *solver, bw_counter *counter, const cli_style *style,
                     bw_context *context)
{
    *solver = (cli_solver){
        .counter = counter, .style = style, .context = context, .answer = bw_answer_new()};
    bwi_task_init(&solver->task);
}

void cli_solver_clear(cli_solver *solver)
{
    bwi_task_clear(&solver->task);
    bw_answer_free(solver->answer);
    bwi_string_clear(&solver->page.text);
}

static bw_status solve_shortest(cli_solver *solver, cli_record record)
{
    mpz_t moves;
    mpz_init(moves);
    bwi_value k;
    bwi_value_init(&k);
    bw_status status = bw_count_shortest(moves, solver->answer, solver->counter, solver->task.query,
                                         solver->context);
    bwi_value_set_mpz(&k, moves);
    record.values[solver->style->fields.count - 1] = &k;
    if (status == BW_OK)
        status = cli_add_record(&solver->page, solver->style, &record, solver->context);
    bwi_value_clear(&k);
    mpz_clear(moves);
    return status;
}

bw_status cli_solve(cli_solver *solver, const bwi_row *row)
{
    const cli_record record = cli_record_of(row, solver->answer);
    if (solver->style->shows_moves)
        return solve_shortest(solver, record);
    const bw_status status =
        bw_count(solver->answer, solver->counter, solver->task.query, solver->context);
    if (status != BW_OK)
        return status;
    return cli_add_record(&solver->page, solver->style, &record, solver->context);
}
