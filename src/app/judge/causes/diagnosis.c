#include "app/judge/causes/diagnosis.h"

#include "app/io/clock.h"

static uint32_t bit(size_t arithmetic)
{
    return UINT32_C(1) << arithmetic;
}

static bool is_logic_model(size_t number)
{
    return number == 0 || judge_logic_model(number).mistake != NULL;
}

double judge_work_time(void)
{
    return bwi_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

/* The models are of solutions that count in integers. */
static bool has_models(const bwi_solver *solver)
{
    const bw_form form = solver->request->form;
    return form == BW_FORM_RESIDUE || (form == BW_FORM_EXACT && !solver->counter->may_be_fraction);
}

/* ---- What the models print ---- */

/* Sets of models of arithmetic. The rest are sure to print something else. */
typedef struct {
    uint32_t giving, unknown;
} verdicts;

/* `claimed` is the token's value, or NULL if it is no integer. A mistake that can print many things
 * can also print what no mistake would, if `is_lenient`. */
static verdicts try_arithmetic(const char *token, mpz_srcptr claimed, const judge_count *count,
                               bool is_lenient)
{
    BWI_TEMPORARY(mpz, printed);
    const bool is_known = judge_print_rightly(printed, count);
    const bool needs_none = is_known && claimed != NULL && mpz_cmp(printed, claimed) == 0;
    if (count->is_marker)
        return (verdicts){needs_none ? UINT32_MAX : 0, 0};
    verdicts found = {needs_none, !is_known};
    judge_model model;
    for (size_t i = 1; (model = judge_arithmetic_model(i)).mistake != NULL; i++) {
        judge_likeness_fn *resembles = model.mistake->resembles;
        const bool is_alike =
            resembles != NULL && is_lenient && (needs_none || resembles(token, count));
        const bool is_modelled = model.mistake->arithmetic(printed, count, model.variant);
        if (is_alike || (is_modelled && claimed != NULL && mpz_cmp(printed, claimed) == 0))
            found.giving |= bit(i);
        else if (!is_modelled && claimed != NULL)
            found.unknown |= bit(i);
    }
    return found;
}

/* Tries each model of logic that has a wanted hypothesis. */
static void try_models(verdicts *found, const judge_hypotheses *wanted, judge_evidence evidence,
                       bool is_lenient, double deadline)
{
    const char *token = evidence.claimed;
    BWI_TEMPORARY(mpz, value);
    mpz_srcptr claimed = bwi_is_plain_integer(bwi_span_of(token)) ? value : NULL;
    if (claimed != NULL)
        (void)mpz_set_str(value, token, 10);
    BWI_LOCAL(judge_trial, trial, evidence.solver, evidence.expected);
    found[0] = try_arithmetic(token, claimed, &trial.truth, is_lenient);
    judge_model model;
    for (size_t i = 1; (model = judge_logic_model(i)).mistake != NULL; i++) {
        const judge_effect effect = wanted->bits[i] != 0 && judge_work_time() < deadline
                                        ? model.mistake->logic(&trial, model.variant)
                                        : JUDGE_TOO_COSTLY;
        if (effect == JUDGE_MODELLED)
            found[i] = try_arithmetic(token, claimed, &trial.mistaken, is_lenient);
        else
            found[i] = effect == JUDGE_NO_EFFECT ? found[0] : (verdicts){.unknown = UINT32_MAX};
    }
}

/* A hypothesis that one case exposes is not tried on the next. */
static bw_status strike_exposed(void *data, bwi_asker *asker)
{
    judge_hypotheses *left = data;
    BWI_TRY(bwi_asker_answer(asker));
    const char *expected = asker->answer.text;
    if (!has_models(&asker->solver) || strlen(expected) > JUDGE_MAX_DIAGNOSED_DIGITS)
        return BW_OK;
    verdicts found[JUDGE_MAX_LOGIC_MODELS] = {{0}};
    try_models(found, left, (judge_evidence){&asker->solver, expected, expected}, false, INFINITY);
    for (size_t i = 0; is_logic_model(i); i++)
        left->bits[i] &= found[i].giving | found[i].unknown;
    return BW_OK;
}

bw_status judge_strike_exposed(judge_hypotheses *wanted, bwi_asker *asker, const bwi_record *input)
{
    return bwi_ask_record(asker, input, strike_exposed, wanted);
}

static bw_status raise_bits(void *data, bwi_asker *asker)
{
    double *bits = data;
    BWI_TRY(bwi_asker_answer(asker));
    if (!has_models(&asker->solver)) {
        *bits = INFINITY;
        return BW_OK;
    }
    BWI_LOCAL(judge_trial, trial, &asker->solver, asker->answer.text);
    *bits = trial.truth.modulus == NULL ? fmax(*bits, (double)mpz_sizeinbase(trial.truth.value, 2))
                                        : INFINITY;
    return BW_OK;
}

bw_status judge_find_bits(double *bits, bwi_asker *asker, const bwi_record *input)
{
    *bits = 0;
    return bwi_ask_record(asker, input, raise_bits, bits);
}

/* ---- Weighing answers ---- */

void judge_weigh(judge_diagnosis *diagnosis, judge_evidence evidence, double deadline)
{
    const bool is_wrong = strcmp(evidence.claimed, evidence.expected) != 0;
    diagnosis->wrong_answers += is_wrong;
    diagnosis->zeros += is_wrong && strcmp(evidence.claimed, "0") == 0;
    if (!has_models(evidence.solver) || strlen(evidence.claimed) > JUDGE_MAX_DIAGNOSED_DIGITS)
        return;
    judge_hypotheses standing;
    for (size_t i = 0; i < JUDGE_MAX_LOGIC_MODELS; i++)
        standing.bits[i] = ~diagnosis->refuted.bits[i];
    verdicts found[JUDGE_MAX_LOGIC_MODELS] = {{0}};
    try_models(found, &standing, evidence, true, deadline);
    for (size_t i = 0; is_logic_model(i); i++) {
        diagnosis->refuted.bits[i] |= ~(found[i].giving | found[i].unknown);
        for (size_t j = 0; is_wrong && j < JUDGE_MAX_ARITHMETIC_MODELS; j++)
            if ((found[i].giving & bit(j)) != 0 && diagnosis->support[i][j] < UINT8_MAX)
                diagnosis->support[i][j]++;
    }
}

void judge_refute_unsupported(judge_diagnosis *diagnosis)
{
    for (size_t i = 0; i < JUDGE_MAX_LOGIC_MODELS; i++)
        for (size_t j = 0; j < JUDGE_MAX_ARITHMETIC_MODELS; j++)
            diagnosis->refuted.bits[i] |= diagnosis->support[i][j] == 0 ? bit(j) : 0;
}

void judge_diagnosis_merge(judge_diagnosis *diagnosis, const judge_diagnosis *other)
{
    for (size_t i = 0; i < JUDGE_MAX_LOGIC_MODELS; i++) {
        diagnosis->refuted.bits[i] |= other->refuted.bits[i];
        for (size_t j = 0; j < JUDGE_MAX_ARITHMETIC_MODELS; j++)
            diagnosis->support[i][j] =
                (uint8_t)FLINT_MIN(diagnosis->support[i][j] + other->support[i][j], UINT8_MAX);
    }
    diagnosis->wrong_answers += other->wrong_answers;
    diagnosis->zeros += other->zeros;
}

judge_hypotheses judge_explanations(const judge_diagnosis *diagnosis, uint64_t support)
{
    support = FLINT_MAX(FLINT_MIN(FLINT_MIN(support, diagnosis->wrong_answers), UINT8_MAX), 1);
    judge_hypotheses found = {0};
    for (size_t i = 0; i < JUDGE_MAX_LOGIC_MODELS; i++) {
        for (size_t j = 0; j < JUDGE_MAX_ARITHMETIC_MODELS; j++)
            found.bits[i] |= diagnosis->support[i][j] >= support ? bit(j) : 0;
        found.bits[i] &= ~diagnosis->refuted.bits[i];
        if (i > 0)
            found.bits[i] &= (found.bits[i] & bit(0)) != 0 ? bit(0) : ~found.bits[0];
    }
    return found;
}

static bool is_doubtful(judge_model model)
{
    const judge_mistake *row = model.mistake;
    return row != NULL && model.variant >= row->first + row->variants - row->doubtful;
}

judge_hypotheses judge_likely_explanations(const judge_diagnosis *diagnosis)
{
    judge_hypotheses found = judge_explanations(diagnosis, UINT64_MAX);
    for (size_t i = 1; is_logic_model(i); i++)
        if (diagnosis->wrong_answers < JUDGE_SEVERAL && is_doubtful(judge_logic_model(i)))
            found.bits[i] = 0;
    return found;
}

/* ---- In words ---- */

static uint64_t mistakes_of_arithmetic(uint32_t models)
{
    uint64_t mistakes = 0;
    for (; models != 0; models &= models - 1)
        mistakes |=
            judge_mistake_bit(judge_arithmetic_model((size_t)__builtin_ctz(models)).mistake);
    return mistakes;
}

uint64_t judge_causes(const judge_hypotheses *explanations)
{
    uint64_t causes = 0;
    for (size_t i = 0; i < JUDGE_MAX_LOGIC_MODELS; i++)
        if (explanations->bits[i] != 0)
            causes |= judge_mistake_bit(judge_logic_model(i).mistake) |
                      mistakes_of_arithmetic(explanations->bits[i]);
    return causes;
}

void judge_add_explanations(bwi_string *text, const judge_hypotheses *explanations)
{
    const char *separator = "";
    for (size_t i = 0; is_logic_model(i);) {
        const judge_mistake *logic = judge_logic_model(i).mistake;
        uint32_t models = 0;
        do
            models |= explanations->bits[i++];
        while (logic != NULL && judge_logic_model(i).mistake == logic);
        /* A mistake of logic that will do alone is named alone. */
        uint64_t others = logic != NULL && (models & bit(0)) != 0 ? judge_mistake_bit(logic)
                                                                  : mistakes_of_arithmetic(models);
        for (; others != 0; others &= others - 1, separator = ", or ") {
            const judge_mistake *other = &JUDGE_MISTAKES[__builtin_ctzll(others)];
            bwi_string_add(text, separator);
            if (logic != NULL && other != logic)
                bwi_string_printf(text, "%s with ", logic->name);
            bwi_string_add(text, other->name);
        }
    }
}

void judge_write_advice(bwi_string *out, uint64_t causes)
{
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i & 1) != 0)
            bwi_string_printf(out, "%s: %s\n", JUDGE_MISTAKES[i].name, JUDGE_MISTAKES[i].advice);
}
