#include "text/expression.h"
#include "text/message.h"

static bw_status parse_parts(bwi_value *value, mpz_t last, bwi_span text, bw_context *context)
{
    const bwi_span first = {text.start, bwi_span_find(text, "..")};
    const bwi_span others = {first.end == text.end ? text.end : first.end + 2, text.end};
    const bwi_span second = {others.start, bwi_span_find(others, "..")};
    if (first.start == first.end || second.start == second.end)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' needs both ends: A..B or A..B..STEP",
                        bwi_show_span(text).text);
    BWI_TRY(bwi_parse_integer(value->number, first, context));
    BWI_TRY(bwi_parse_integer(last, second, context));
    mpz_set_ui(value->step, 1);
    if (second.end == text.end)
        return BW_OK;
    return bwi_parse_integer(value->step, (bwi_span){second.end + 2, text.end}, context);
}

static bw_status count_terms(bwi_value *value, mpz_t last, bwi_span text, bw_context *context)
{
    if (mpz_cmp(value->number, last) > 0)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' runs backward: A..B needs A <= B",
                        bwi_show_span(text).text);
    if (mpz_sgn(value->step) <= 0)
        return BWI_FAIL(context, BW_INVALID, "the range '%s' needs a step of at least 1",
                        bwi_show_span(text).text);
    mpz_sub(last, last, value->number);
    /* Sizes first: a long division is slow, and its quotient would be refused. */
    const bool may_fit = mpz_sizeinbase(last, 2) <= mpz_sizeinbase(value->step, 2) + 64;
    if (may_fit) {
        mpz_fdiv_q(last, last, value->step);
        mpz_add_ui(last, last, 1);
    }
    if (!may_fit || !mpz_fits_slong_p(last))
        return BWI_FAIL(context, BW_LIMIT,
                        "the range '%s' has more terms than the limit of 2^63 - 1; shorten it, or "
                        "give a step: A..B..STEP",
                        bwi_show_span(text).text);
    value->kind = BWI_VALUE_RANGE;
    value->terms = mpz_get_ui(last);
    return BW_OK;
}

bw_status bwi_parse_range(bwi_value *value, bwi_span text, bw_context *context)
{
    mpz_t last;
    mpz_init(last);
    bw_status status = parse_parts(value, last, text, context);
    if (status == BW_OK)
        status = count_terms(value, last, text, context);
    mpz_clear(last);
    return status;
}
