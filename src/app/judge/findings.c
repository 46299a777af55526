#include "app/judge/findings.h"

#include <inttypes.h>
#include <string.h>

#include "text/escape.h"

enum { SHOWN_WHOLE = 48, DIGITS_AROUND = 10, JSON_EXCERPT = 200 };

const char *const JUDGE_FAULT_NAMES[JUDGE_FAULT_KINDS] = {"wrong", "malformed", "missing", "extra"};

static bwi_shown shown(const bwi_string *text)
{
    return bwi_show(text->text, text->length);
}

void judge_add_explanations(bwi_string *text, const judge_diagnosis *diagnosis)
{
    const char *separator = "";
    for (size_t logic = JUDGE_MAX_MISTAKES + 1; logic-- > 0;)
        for (size_t arithmetic = 0; arithmetic <= JUDGE_MAX_MISTAKES; arithmetic++) {
            if (!judge_is_least_explanation(diagnosis, logic, arithmetic))
                continue;
            const size_t first = logic != JUDGE_NO_MISTAKE ? logic : arithmetic;
            bwi_string_printf(text, "%s%s", separator, JUDGE_MISTAKES[first].name);
            if (first == logic && arithmetic != JUDGE_NO_MISTAKE)
                bwi_string_printf(text, " with %s", JUDGE_MISTAKES[arithmetic].name);
            separator = ", or ";
        }
}

void judge_add_finding(bwi_string *text, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        bwi_string_printf(text, "extra output '%s' after the last answer",
                          shown(&finding->claimed).text);
        return;
    }
    bwi_string_printf(text, "answer %" PRIu64 " (for %s)", finding->position,
                      shown(&finding->query).text);
    if (finding->fault == JUDGE_MISSING)
        bwi_string_printf(text, " is missing");
    else if (finding->fault == JUDGE_NOT_AN_INTEGER)
        bwi_string_printf(text, " is '%s', not a plain integer", shown(&finding->claimed).text);
    else
        bwi_string_printf(text, " should be %s, not %s", shown(&finding->expected).text,
                          shown(&finding->claimed).text);
    if (judge_causes(&finding->diagnosis) != 0) {
        bwi_string_printf(text, "; likely cause: ");
        judge_add_explanations(text, &finding->diagnosis);
    }
}

static void write_value(FILE *stream, const char *label, const bwi_string *value, uint64_t length)
{
    (void)fprintf(stream, "  %-9s %s", label, shown(value).text);
    if (length > SHOWN_WHOLE)
        (void)fprintf(stream, " (%" PRIu64 " digits)", length - (value->text[0] == '-' ? 1 : 0));
    (void)fputc('\n', stream);
}

static void write_first_difference(FILE *stream, const char *expected, const char *claimed)
{
    size_t same = 0;
    while (expected[same] != '\0' && expected[same] == claimed[same])
        same++;
    (void)fprintf(stream, "  differs   from digit %zu: '%.*s' expected, '%.*s' claimed\n", same + 1,
                  DIGITS_AROUND, expected + same, DIGITS_AROUND, claimed + same);
}

void judge_write_finding(FILE *stream, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        (void)fprintf(stream, "  extra     '%s', after the last answer\n",
                      shown(&finding->claimed).text);
        return;
    }
    write_value(stream, "expected", &finding->expected, finding->expected.length);
    if (finding->fault == JUDGE_MISSING) {
        (void)fputs("  claimed   nothing: the answer is missing\n", stream);
        return;
    }
    if (finding->fault == JUDGE_NOT_AN_INTEGER) {
        (void)fprintf(stream, "  claimed   '%s', which is malformed: not a plain integer\n",
                      shown(&finding->claimed).text);
    } else {
        write_value(stream, "claimed", &finding->claimed, finding->claimed_length);
        if (finding->expected.length > SHOWN_WHOLE || finding->claimed.length > SHOWN_WHOLE)
            write_first_difference(stream, finding->expected.text, finding->claimed.text);
    }
    bwi_string causes = {0};
    judge_add_explanations(&causes, &finding->diagnosis);
    (void)fprintf(stream, "  cause     %s\n", causes.length > 0 ? causes.text : "none known");
    bwi_string_clear(&causes);
}

void judge_write_advice(FILE *stream, uint32_t causes)
{
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i) & 1)
            (void)fprintf(stream, "%s: %s\n", JUDGE_MISTAKES[i].name, JUDGE_MISTAKES[i].advice);
}

static void json_value(bwi_string *json, const char *key, const bwi_string *value)
{
    if (value->length == 0)
        cli_json_raw(json, key, "null");
    else if (strspn(value->text, "-0123456789") == value->length)
        cli_json_string(json, key, value->text);
    else
        cli_json_excerpt(json, key, value, JSON_EXCERPT);
}

void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint32_t causes)
{
    json_value(json, "expected", expected);
    json_value(json, "claimed", claimed);
    cli_json_raw(json, "causes", "[");
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i) & 1)
            cli_json_string(json, NULL, JUDGE_MISTAKES[i].name);
    cli_json_close(json, ']');
}
