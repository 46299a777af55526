#include "python/commands.h"

#include "text/answer/asker.h"
#include "text/study/study.h"

/* A recurrence's factors are not worth a longer wait, unless that is forced. */
static const double FACTORING_SECONDS = 2;

typedef struct {
    engine_channel *channel;
    const bwi_request *request;
    bw_context *context;
    uint32_t noted; /* the bw_note bits that have been sent */
    bwi_string words, input;
    bool is_graph;
    size_t count;
    const char *further; /* the numbers of the queries after the first */
} call;

static const char *next_word(const char *word)
{
    return word + strlen(word) + 1;
}

static void put_note(void *channel, const char *text)
{
    engine_put_text(channel, ENGINE_NOTE, bwi_span_of(text));
}

static void put_conventions(call *own)
{
    uint32_t notes = bw_context_take_notes(own->context) & ~own->noted;
    for (own->noted |= notes; notes != 0; notes &= notes - 1)
        bwi_note(own->request->input.notes, bw_note_text((bw_note)(notes & -notes)));
}

/* ---- Counting: each answer, after its square, its vertex or the fewest moves ---- */

static bw_status put_answer(engine_channel *channel, const bw_answer *answer, bw_context *context)
{
    if (answer->is_infinite || answer->places > 0) {
        BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
        BWI_TRY(bw_answer_write(answer, bwi_string_sink, &text, context));
        engine_put_text(channel, answer->is_infinite ? ENGINE_INFINITY : ENGINE_DECIMAL,
                        bwi_string_span(&text));
        return BW_OK;
    }
    BWI_TEMPORARY(mpz, value);
    BWI_TRY(bwi_answer_get_mpz(value, answer, context));
    engine_put_fraction(channel, value, answer->denominator);
    return BW_OK;
}

static bw_status put_result(void *data, const bwi_result *result, bw_context *context)
{
    call *own = data;
    const bwi_request *request = own->request;
    put_conventions(own);
    if (request->shortest) {
        BWI_TEMPORARY(mpz, moves);
        bwi_value_get_mpz(moves, result->values[request->fields.count - 1], 0);
        engine_put_fraction(own->channel, moves, NULL);
    } else if (result->vertex != NULL) {
        engine_put_text(own->channel, ENGINE_TEXT, bwi_span_of(result->vertex));
    } else if (request->given[BWI_OPTION_TABLE]) {
        for (size_t axis = 0; axis < request->fields.dimension; axis++)
            engine_put_word(own->channel,
                            result->values[axis ^ request->given[BWI_OPTION_ROW_COLUMN]]->word);
    }
    BWI_TRY(put_answer(own->channel, result->answer, context));
    return engine_pause(own->channel, context);
}

static bw_status answer_row(call *own, bwi_solver *solver, const bwi_row *row)
{
    BWI_TRY(bwi_solver_set(solver, row));
    if (!own->request->given[BWI_OPTION_EXPLAIN])
        return bwi_solve(solver, put_result, own);
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_TRY(bwi_explain_row(&text, solver));
    engine_put_text(own->channel, ENGINE_TEXT, bwi_string_span(&text));
    return BW_OK;
}

/* A table starts with how many values name an end. */
static bw_status count(call *own, bw_context *context)
{
    const bwi_request *request = own->request;
    const bwi_fields *fields = &request->fields;
    BWI_TRY(bwi_require_row(request, context));
    BWI_SCOPED(bwi_solver_close) bwi_solver solver;
    const bw_status opened = bwi_solver_open(&solver, request, context);
    if (opened != BW_OK && context->cycle_vertex != NULL && own->is_graph)
        engine_set_cycle_vertex(own->channel, strtoll(context->cycle_vertex, NULL, 10));
    BWI_TRY(opened);
    if (request->given[BWI_OPTION_TABLE] && !request->given[BWI_OPTION_EXPLAIN])
        engine_put_word(own->channel,
                        bwi_request_has_graph(request) ? 1 : (int64_t)fields->dimension);
    BWI_TRY(answer_row(own, &solver, &request->row));
    BWI_LOCAL(bwi_row, row);
    for (const char *word = own->further; word < own->words.text + own->words.length;) {
        for (size_t i = 0; i < fields->count; i++, word = next_word(word))
            BWI_TRY(
                bwi_row_parse_field(&row, fields->order[i], bwi_span_of(word), fields, context));
        BWI_TRY(answer_row(own, &solver, &row));
    }
    return BW_OK;
}

/* ---- Sequences: the parts in the order that boardwalk/_sequences.py takes them ---- */

/* Its length, or -1 for NULL, and then its items. */
static void put_list(engine_channel *channel, const bw_integers *list)
{
    engine_put_word(channel, list == NULL ? -1 : (int64_t)bw_integers_length(list));
    for (size_t i = 0; list != NULL && i < bw_integers_length(list); i++)
        engine_put_fraction(channel, bw_integers_at(list, i), bw_integers_denominator(list, i));
}

static bw_status put_written(engine_channel *channel, const bwi_study *study, bwi_format format,
                             bw_context *context)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (out != NULL)
        bwi_write_study(out, study, format);
    const bool is_whole = out != NULL && (ferror(out) | fclose(out)) == 0;
    if (is_whole)
        engine_put_text(channel, ENGINE_TEXT, (bwi_span){text, text + length});
    free(text);
    return is_whole ? BW_OK : BWI_FAIL(context, BW_LIMIT, "out of memory");
}

static bw_status put_recurrence(engine_channel *channel, bwi_study *study, bw_context *context)
{
    if (!study->request->given[BWI_OPTION_FORCE])
        bw_context_set_max_seconds(context, FACTORING_SECONDS);
    const bw_status factored = bwi_study_complete(study, context);
    BWI_TRY(factored == BW_LIMIT ? BW_OK : factored);
    const bw_recurrence *recurrence = study->recurrence;
    const bw_recurrence_facts facts = study->facts;
    engine_put_word(channel, (int64_t)facts.order);
    engine_put_word(channel, study->offset);
    engine_put_word(channel, bw_recurrence_valid_from(recurrence));
    put_list(channel, bw_recurrence_initial(recurrence));
    put_list(channel, bw_recurrence_signature(recurrence));
    put_list(channel, bw_recurrence_numerator(recurrence));
    put_list(channel, bw_recurrence_denominator(recurrence));
    engine_put_word(channel, facts.kind == BW_CONSTANT ? -1 : (int64_t)facts.order + 1);
    for (size_t j = 0; facts.kind != BW_CONSTANT && j <= facts.order; j++)
        put_list(channel, bw_recurrence_coefficient(recurrence, j));
    const bw_factors *factors = study->factors;
    engine_put_word(channel, factors == NULL ? -1 : (int64_t)bw_factors_count(factors));
    for (size_t i = 0; factors != NULL && i < bw_factors_count(factors); i++) {
        put_list(channel, bw_factors_polynomial(factors, i));
        engine_put_word(channel, (int64_t)bw_factors_multiplicity(factors, i));
    }
    engine_put_word(channel, facts.is_proved ? -1 : (int64_t)facts.known_terms);
    engine_put_text(channel, ENGINE_TEXT, bwi_span_of(bw_recurrence_proof(recurrence)));
    BWI_TRY(put_written(channel, study, BWI_FORMAT_TEXT, context));
    return put_written(channel, study, BWI_FORMAT_LATEX, context);
}

static bw_status study_sequence(const call *own, bw_context *context)
{
    engine_channel *channel = own->channel;
    BWI_TRY_LOCAL(bwi_study, study, own->request, context);
    if (own->request->command == BWI_COMMAND_RECURRENCE)
        return put_recurrence(channel, &study, context);
    if (own->request->command == BWI_COMMAND_GROWTH) {
        put_list(channel, study.minimal_polynomial);
        BWI_TRY(put_written(channel, &study, BWI_FORMAT_JSON, context));
        return put_written(channel, &study, BWI_FORMAT_TEXT, context);
    }
    engine_put_fraction(channel, study.period, NULL);
    engine_put_word(channel, (int64_t)study.preperiod);
    engine_put_word(channel, study.is_least_period);
    return BW_OK;
}

/* ---- A judge's problem: its whole output, as one text ---- */

/* Small cases never report progress, and there may be millions. */
static bw_status add_output(void *text, bwi_asker *asker)
{
    BWI_TRY(bwi_progress(asker->context, "solving", 0));
    return bwi_add_output(text, asker);
}

static bw_status solve(const call *own, bw_context *context)
{
    BWI_SCOPED(bwi_asker_close) bwi_asker asker;
    BWI_TRY(bwi_asker_open(&asker, own->request, context));
    BWI_SCOPED(bwi_string_clear) bwi_string text = {0};
    BWI_TRY(bwi_ask_file(&asker, own->request->text[BWI_OPTION_INPUT], add_output, &text));
    engine_put_text(own->channel, ENGINE_TEXT, bwi_string_span(&text));
    return BW_OK;
}

/* ---- Any of them ---- */

static bw_status answer(call *own, bw_context *context)
{
    BWI_FREED const char **arguments = bwi_new(own->count + 1, sizeof *arguments);
    own->further = own->words.text;
    for (size_t i = 0; i < own->count; i++, own->further = next_word(own->further))
        arguments[i] = own->further;
    BWI_SCOPED(bwi_request_clear) bwi_request request;
    BWI_TRY(bwi_request_pose(
        &request, own->count, arguments,
        (bwi_held){.text = bwi_string_span(&own->input), .is_unseen = own->is_graph},
        (bwi_notes){put_note, own->channel, .is_terse = true}, context));
    context->barred_hints = bwi_barred_hints(&request);
    own->request = &request;
    const bwi_command_kind kind = BWI_COMMANDS[request.command].kind;
    BWI_TRY(kind == BWI_COUNTING    ? count(own, context)
            : kind == BWI_SEQUENCES ? study_sequence(own, context)
                                    : solve(own, context));
    put_conventions(own);
    return BW_OK;
}

static void free_call(call *own)
{
    bwi_string_clear(&own->words);
    bwi_string_clear(&own->input);
    bwi_free(own);
}

static bw_status work(void *data, engine_channel *channel, bw_context *context)
{
    call *own = data;
    own->channel = channel;
    own->context = context;
    const bw_status status = answer(own, context);
    free_call(own);
    return status;
}

engine_channel *engine_start(const char *words, size_t length, size_t count, const char *input,
                             size_t input_length, bool is_graph)
{
    call *own = bwi_new(1, sizeof *own);
    own->count = count;
    own->is_graph = is_graph;
    bwi_string_add_bytes(&own->words, words, length);
    bwi_string_add_bytes(&own->input, input, input_length);
    engine_channel *channel = engine_open(work, own);
    if (channel == NULL)
        free_call(own);
    return channel;
}
