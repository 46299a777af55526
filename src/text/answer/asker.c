#include "text/answer/asker.h"

static bool has_own_question(const bwi_asker *asker)
{
    return bwi_request_has_own_question(asker->request);
}

/* ---- Answering ---- */

static bw_status take_answer(void *data, const bwi_result *result, bw_context *context)
{
    bwi_asker *asker = data;
    const bwi_request *request = asker->solver.request;
    if (request->shortest)
        (void)bwi_value_write(result->values[request->fields.count - 1], 0, bwi_string_sink,
                              &asker->moves);
    return bw_answer_write(result->answer, bwi_string_sink, &asker->answer, context);
}

bw_status bwi_asker_recount(fmpq_t value, const bwi_asker *asker, bw_form form,
                            const mpz_t parameter)
{
    const bwi_request *request = asker->solver.request;
    BWI_SCOPED(bwi_answer_clear) bw_answer answer = bwi_answer_zero();
    BWI_TRY(bwi_count_variant(&answer, request, request->question, asker->solver.query, form,
                              parameter, asker->context));
    BWI_TEMPORARY(mpq, found);
    BWI_TRY(bw_answer_get_mpq(found, &answer, asker->context));
    fmpq_set_mpq(value, found);
    return BW_OK;
}

/* Whether the count itself is that number, and not just its residue or its first places. A random
 * prime of 61 bits tells, as it does in the self-check. */
static bw_status is_truly(bool *is_so, const bwi_asker *asker, uint32_t number)
{
    const bwi_request *request = asker->solver.request;
    BWI_TEMPORARY(fmpq, value);
    *is_so = asker->answer.length < BWI_MAX_NUMBER_LENGTH &&
             bwi_try_fraction(value, bwi_string_span(&asker->answer)) &&
             fmpq_equal_ui(value, number);
    if (!*is_so || request->form == BW_FORM_EXACT)
        return BW_OK;
    BWI_TEMPORARY(mpz, prime);
    mpz_set_ui(prime, bwi_counter_prime(asker->solver.counter));
    BWI_TRY(bwi_asker_recount(value, asker, BW_FORM_RESIDUE, prime));
    *is_so = fmpq_equal_ui(value, number);
    return BW_OK;
}

static bw_status choose_output(const bwi_template **pattern, const bwi_asker *asker)
{
    const bwi_problem *problem = asker->problem;
    const bwi_template *const special[] = {&problem->if_zero, &problem->if_one};
    *pattern = problem->output.fills != NULL ? &problem->output : *pattern;
    for (uint32_t number = 0; number < BWI_LENGTH(special); number++) {
        bool is_so = false;
        BWI_TRY(special[number]->fills != NULL ? is_truly(&is_so, asker, number) : BW_OK);
        *pattern = is_so ? special[number] : *pattern;
    }
    return BW_OK;
}

bw_status bwi_asker_answer(bwi_asker *asker)
{
    static const bwi_fill ANSWER = {.kind = BWI_FILL_ANSWER};
    static const bwi_template BARE = {&ANSWER, 1, 0, BWI_NONE};
    bw_context *context = asker->context;
    bwi_string_reset(&asker->answer);
    bwi_string_reset(&asker->moves);
    bwi_string_reset(&asker->output);
    BWI_TRY(bwi_solve(&asker->solver, take_answer, asker));
    const bwi_template *pattern = &BARE;
    BWI_TRY(asker->problem != NULL ? choose_output(&pattern, asker) : BW_OK);
    /* A statement has settled what a blocked end gives, and where its board ends. */
    const uint32_t notes = has_own_question(asker) ? bw_context_take_notes(context) : 0;
    if ((notes & BW_NOTE_END_OFF_BOARD) != 0 && asker->problem->given[BWI_OPTION_MAP])
        return BWI_FAIL(
            context, BW_INVALID,
            "the end is off the map; see whether the question needs --one-based or --row-column");
    asker->is_zero = bwi_span_has_only(bwi_string_span(&asker->answer), "0.");
    asker->answer_at = BWI_NONE;
    BWI_TRY(bwi_fill_in(&asker->output, pattern, BWI_OPTION_OUTPUT, asker));
    bwi_string_add(&asker->output, "\n");
    return BW_OK;
}

bw_status bwi_add_output(void *text, bwi_asker *asker)
{
    BWI_TRY(bwi_asker_answer(asker));
    bwi_string_append(text, bwi_string_span(&asker->output));
    return BW_OK;
}

void bwi_asker_describe(bwi_string *text, const bwi_asker *asker)
{
    const bwi_problem *problem = asker->problem;
    if (!has_own_question(asker)) {
        bwi_row_write(text, asker->solver.row, &asker->request->fields);
        return;
    }
    const bwi_level *level = &problem->levels[problem->level_count - 1];
    for (size_t i = level->first_part; i < level->end_part; i++) {
        bwi_string_add(text, i > level->first_part ? " " : "");
        if (bwi_is_list(&problem->parts[i]))
            bwi_string_add(text, "...");
        else
            bwi_string_add_word(text, asker->scope.values[problem->parts[i].first]);
    }
}

/* ---- The cases ---- */

typedef struct {
    bwi_case_fn take;
    void *data;
    const char *name; /* of the input, if failures are to name its lines */
} listener;

static bw_status ask_row(bwi_asker *asker, const bwi_row *row, listener to)
{
    BWI_TRY(bwi_solver_set(&asker->solver, row));
    asker->scope.case_number++;
    return to.take(to.data, asker);
}

static bw_status ask_case(bwi_asker *asker, listener to)
{
    if (has_own_question(asker)) {
        BWI_TRY(bwi_pose(asker));
        asker->scope.case_number++;
        return to.take(to.data, asker);
    }
    for (size_t i = 0; i < asker->request->fields.count; i++)
        bwi_value_set_word(&asker->row.values[i],
                           asker->scope.values[i] + asker->problem->variables[i].shift);
    return ask_row(asker, &asker->row, to);
}

void bwi_asker_enter(bwi_asker *asker, const bwi_record *record)
{
    const bwi_problem *problem = asker->problem;
    asker->records[record->level] = record;
    bwi_scope_enter(&asker->scope, record);
    if (asker->option_variables != 0 &&
        problem->variables[bwi_last_variable(asker->option_variables)].level >= record->level)
        asker->is_posed = false;
}

static bw_status ask_record(bwi_asker *asker, const bwi_record *record, listener to)
{
    bwi_asker_enter(asker, record);
    for (size_t i = 0; i < record->case_count; i++)
        BWI_TRY(ask_record(asker, &record->cases[i], to));
    const bw_status status = bwi_record_is_leaf(record) ? ask_case(asker, to) : BW_OK;
    return to.name == NULL
               ? status
               : bwi_blame_place(status, (bwi_place){to.name, record->line, 0}, asker->context);
}

bw_status bwi_ask_record(bwi_asker *asker, const bwi_record *input, bwi_case_fn take, void *data)
{
    asker->scope.case_number = 0;
    return ask_record(asker, input, (listener){take, data, NULL});
}

bw_status bwi_ask_file(bwi_asker *asker, const char *path, bwi_case_fn take, void *data)
{
    const bwi_request *request = asker->request;
    bw_context *context = asker->context;
    const listener to = {take, data, bwi_is_standard_stream(path) ? "standard input" : path};
    asker->scope.case_number = 0;
    if (has_own_question(asker)) {
        BWI_SCOPED(bwi_record_clear) bwi_record input = {0};
        BWI_TRY(bwi_record_load(&input, asker->problem, path, false, &request->input, context));
        return ask_record(asker, &input, to);
    }
    BWI_SCOPED(bwi_reader_close) bwi_reader *reader = NULL;
    BWI_TRY(bwi_reader_open(&reader, path, &request->fields, &request->input, context));
    for (const bwi_row *row = NULL;;) {
        BWI_TRY(bwi_reader_next(&row, reader, context));
        if (row == NULL)
            return BW_OK;
        BWI_TRY(
            bwi_blame_place(ask_row(asker, row, to), (bwi_place){to.name, row->line, 0}, context));
    }
}

static bw_status ask_text(bwi_asker *asker, bwi_span text, bwi_reading how, listener to)
{
    BWI_SCOPED(bwi_record_clear) bwi_record input = {0};
    BWI_TRY(bwi_record_read(&input, asker->problem, text, how, asker->context));
    asker->scope.case_number = 0;
    return ask_record(asker, &input, to);
}

bw_status bwi_ask_operands(bwi_asker *asker, bwi_case_fn take, void *data)
{
    const bwi_request *request = asker->request;
    const listener to = {take, data, NULL};
    if (request->has_row)
        return ask_row(asker, &request->row, to);
    if (request->word_count == 0)
        return bwi_ask_file(asker, NULL, take, data);
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    for (size_t i = 0; i < request->word_count; i++)
        bwi_string_printf(&text, "%s\n", request->words[i]);
    const bwi_reading how = {false, {"the numbers given", 1, 0}, request->input.notes};
    return ask_text(asker, bwi_string_span(&text), how, to);
}

/* ---- Opening ---- */

/* Word by word, with the problem's tolerance for a number. */
static bool agree(const bwi_problem *problem, bwi_span output, bwi_span answer)
{
    BWI_TEMPORARY(fmpq, found);
    BWI_TEMPORARY(fmpq, due);
    for (;;) {
        const bwi_span word = bwi_span_take_word(&output), other = bwi_span_take_word(&answer);
        if (bwi_span_is_empty(word) || bwi_span_is_empty(other))
            return bwi_spans_match(word, other);
        if (!bwi_spans_match(word, other) &&
            (fmpq_is_zero(problem->tolerance) || !bwi_try_fraction(found, word) ||
             !bwi_try_fraction(due, other) || !bwi_is_within_tolerance(problem, due, found)))
            return false;
    }
}

static bw_status check_sample(bwi_asker *asker, const bwi_problem_sample *sample)
{
    const bwi_reading how = {.place = {asker->problem->name, sample->line, 0},
                             .notes = asker->request->input.notes};
    BWI_SCOPED(bwi_string_clear) bwi_string output = {0};
    BWI_TRY(
        ask_text(asker, sample->input, how, (listener){bwi_add_output, &output, how.place.name}));
    if (sample->answer.start == NULL ||
        agree(asker->problem, bwi_string_span(&output), sample->answer))
        return BW_OK;
    return BWI_FAIL_AT(asker->context, BW_INVALID, how.place,
                       "for this sample the question gives '%s', and the answer is '%s'",
                       bwi_show(bwi_span_trim(bwi_string_span(&output), "\n")).text,
                       bwi_show(bwi_span_trim(sample->answer, " \t\n")).text);
}

/* The bundled files' samples are tested, and options that vary a question change its answers. */
static bw_status check_samples(bwi_asker *asker)
{
    const bwi_request *request = asker->request;
    bool is_checked = asker->problem != NULL && !asker->problem->is_bundled;
    for (size_t i = 0; i < request->argument_count; i++)
        is_checked &= !bwi_option_shapes_answer(request->arguments[i].option);
    for (size_t i = 0; is_checked && i < asker->problem->sample_count; i++)
        BWI_TRY(check_sample(asker, &asker->problem->samples[i]));
    (void)bw_context_take_notes(asker->context);
    return BW_OK;
}

bw_status bwi_asker_open(bwi_asker *asker, const bwi_request *request, bw_context *context)
{
    const bwi_problem *problem = request->file;
    *asker = (bwi_asker){.request = request, .problem = problem, .context = context};
    bwi_row_init(&asker->row);
    if (has_own_question(asker)) {
        bwi_solver_init(&asker->solver, request, NULL, context);
        asker->option_variables = problem->vertices.variables;
        for (size_t i = 0; i < problem->word_count; i++)
            if (problem->words[i].option != BWI_OPERAND)
                asker->option_variables |= problem->words[i].value.variables;
    } else {
        BWI_TRY(bwi_solver_open(&asker->solver, request, context));
    }
    return check_samples(asker);
}

void bwi_asker_close(bwi_asker *asker)
{
    if (asker->request == NULL)
        return;
    bwi_solver_close(&asker->solver);
    if (asker->has_posed)
        bwi_request_clear(&asker->posed);
    bwi_string_clear(&asker->answer);
    bwi_string_clear(&asker->moves);
    bwi_string_clear(&asker->output);
    bwi_string_clear(&asker->words);
    bwi_free((void *)asker->arguments);
    bwi_row_clear(&asker->row);
}
