/* The numbers and the punctuation of a judge's input. */
#include "text/problem/reading.h"
#include "text/value.h"

void bwi_input_pass_blanks(bwi_input_reader *in)
{
    const char *next = in->how.is_strict ? in->rest.start : bwi_span_skip(in->rest, BWI_BLANKS);
    for (; next < in->rest.end && in->rest.start < next; in->rest.start++)
        in->how.place.line += *in->rest.start == '\n';
    in->rest.start = next;
}

bw_status bwi_input_refuse(const bwi_input_reader *in, const char *wanted)
{
    const bwi_span word = bwi_span_until(in->rest, BWI_BLANKS "\r");
    if (bwi_span_is_empty(in->rest))
        return BWI_FAIL(in->context, BW_INVALID, "the input ends where %s is due", wanted);
    if (!bwi_span_is_empty(word))
        return BWI_FAIL(in->context, BW_INVALID, "expected %s, not '%s'", wanted,
                        bwi_show(word).text);
    const char found = *in->rest.start;
    return BWI_FAIL(in->context, BW_INVALID, "expected %s, not %s", wanted,
                    found == '\n'   ? "the end of the line"
                    : found == '\r' ? "a carriage return; save the file with LF line ends"
                    : found == '\t' ? "a tab"
                                    : "a space");
}

bw_status bwi_input_take_gap(bwi_input_reader *in, const char *gap)
{
    if (!in->how.is_strict) {
        bwi_input_pass_blanks(in);
        (void)(*gap == ',' && bwi_span_take(&in->rest, ","));
        return BW_OK;
    }
    return bwi_span_take(&in->rest, gap) ? BW_OK
                                         : bwi_input_refuse(in, *gap == ' '     ? "a space and more"
                                                                : gap[1] == ' ' ? "', ' and more"
                                                                                : "','");
}

bw_status bwi_input_take_line_end(bwi_input_reader *in)
{
    in->is_within_line = false;
    if (!in->how.is_strict)
        return BW_OK;
    if (!bwi_span_take(&in->rest, "\n"))
        return bwi_input_refuse(in, "the end of the line");
    in->how.place.line++;
    return BW_OK;
}

bool bwi_input_takes_bracket(bwi_input_reader *in, const char *bracket)
{
    bwi_input_pass_blanks(in);
    return bwi_span_take(&in->rest, bracket);
}

bw_status bwi_input_take_bracket(bwi_input_reader *in, const char *bracket)
{
    return bwi_input_takes_bracket(in, bracket)
               ? BW_OK
               : bwi_input_refuse(in, *bracket == '[' ? "'['" : "']'");
}

/* People write 1e18 and 10^9+7. With a point or a dash in it, a word may be something else. */
static bool parse_number(int64_t *number, bwi_span word, bool is_strict)
{
    if (bwi_span_is_empty(word) ||
        (is_strict ? !bwi_is_plain_integer(word)
                   : bwi_span_has_any((bwi_span){word.start + 1, word.end}, ".-ExX")))
        return false;
    if (bwi_parse_word(number, word))
        return true;
    BWI_TEMPORARY(mpz, large);
    bw_context ignored = {.threads = 1};
    if (bwi_parse_integer(large, word, &ignored) != BW_OK || mpz_sizeinbase(large, 2) > 63)
        return false;
    *number = mpz_get_si(large);
    return true;
}

bw_status bwi_input_take_number(int64_t *number, bwi_input_reader *in, size_t variable,
                                bool is_named)
{
    if (!is_named && in->is_within_line)
        BWI_TRY(bwi_input_take_gap(in, " "));
    bwi_input_pass_blanks(in);
    const bwi_span word = bwi_span_until(in->rest, is_named ? BWI_BLANKS "\r,]" : BWI_BLANKS "\r");
    if (!parse_number(number, word, in->how.is_strict)) {
        char wanted[sizeof(bwi_shown) + 48];
        snprintf(wanted, sizeof wanted, "%s, %s", bwi_show_variable(in->problem, variable).text,
                 bwi_span_length(word) > BWI_WORD_DIGITS ? "an integer below 2^63"
                                                         : "a plain integer");
        if (bwi_span_is_empty(word))
            *strchr(wanted, ',') = '\0';
        return bwi_input_refuse(in, wanted);
    }
    *number -= in->problem->variables[variable].shift;
    in->rest.start = word.end;
    in->is_within_line = true;
    in->token_line = in->how.place.line;
    return BW_OK;
}

bw_status bwi_input_take_label(bwi_input_reader *in, bwi_span label)
{
    if (in->is_within_line)
        BWI_TRY(bwi_input_take_gap(in, ", "));
    bwi_input_pass_blanks(in);
    in->is_within_line = true;
    const bwi_span word = bwi_span_until(in->rest, BWI_BLANKS "=");
    if (!in->how.is_strict && (bwi_span_is_empty(word) || !bwi_is_letter(*word.start)))
        return BW_OK;
    if (bwi_spans_match(word, label)) {
        in->rest.start = word.end;
        if (bwi_input_takes_bracket(in, in->how.is_strict ? " = " : "="))
            return BW_OK;
    }
    char wanted[sizeof(bwi_shown) + 8];
    snprintf(wanted, sizeof wanted, "'%s = '", bwi_show(label).text);
    return bwi_input_refuse(in, wanted);
}
