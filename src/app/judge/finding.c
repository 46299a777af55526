#include "app/judge/finding.h"

#include "text/json.h"

enum { SHOWN_WHOLE = 48, DIGITS_AROUND = 10, JSON_EXCERPT = 200 };

static void write_value(bwi_string *out, const char *label, const bwi_string *value,
                        uint64_t length)
{
    bwi_string_printf(out, "  %-9s %s", label, judge_show(value).text);
    const char *mark = strpbrk(value->text, "./");
    const uint64_t marks =
        (uint64_t)(value->text[0] == '-') + (mark != NULL && bwi_is_digit(mark[1]));
    if (length > SHOWN_WHOLE)
        bwi_string_printf(out, " (%" PRIu64 " digits)", length - marks);
    bwi_string_add(out, "\n");
}

static void write_first_difference(bwi_string *out, const char *expected, const char *claimed)
{
    size_t same = 0;
    while (expected[same] != '\0' && expected[same] == claimed[same])
        same++;
    size_t digit = 1;
    for (size_t i = 0; i < same; i++)
        digit += bwi_is_digit(expected[i]);
    bwi_string_printf(out, "  differs   from digit %zu: '%.*s' expected, '%.*s' claimed\n", digit,
                      DIGITS_AROUND, expected + same, DIGITS_AROUND, claimed + same);
}

void judge_write_values(bwi_string *out, const judge_finding *finding)
{
    if (finding->fault == JUDGE_EXTRA) {
        bwi_string_printf(out, "  extra     '%s', after the last answer\n",
                          judge_show(&finding->claimed).text);
        return;
    }
    write_value(out, "expected", &finding->expected, finding->expected.length);
    if (finding->fault == JUDGE_MISSING) {
        bwi_string_add(out, "  claimed   nothing: the answer is missing\n");
        return;
    }
    if (finding->fault == JUDGE_MALFORMED) {
        bwi_string_printf(out, "  claimed   '%s', which is malformed: not %s\n",
                          judge_show(&finding->claimed).text, finding->due_form.text);
    } else {
        write_value(out, "claimed", &finding->claimed, finding->claimed_length);
        if (finding->expected.length > SHOWN_WHOLE || finding->claimed.length > SHOWN_WHOLE)
            write_first_difference(out, finding->expected.text, finding->claimed.text);
    }
}

void judge_add_causes(bwi_string *text, const judge_finding *finding)
{
    judge_add_explanations(text, &finding->explanations);
    if (finding->is_weak)
        bwi_string_add(text, " (weak evidence: many mistakes give 0)");
}

static void json_value(bwi_string *json, const char *key, const bwi_string *value)
{
    if (value->length == 0)
        bwi_json_raw(json, key, "null");
    else if (bwi_span_has_only(bwi_string_span(value), "-0123456789./"))
        bwi_json_string(json, key, value->text);
    else
        bwi_json_excerpt(json, key, value, JSON_EXCERPT);
}

void judge_json_values(bwi_string *json, const bwi_string *expected, const bwi_string *claimed,
                       uint64_t causes)
{
    json_value(json, "expected", expected);
    json_value(json, "claimed", claimed);
    bwi_json_raw(json, "causes", "[");
    for (size_t i = 0; i < JUDGE_MISTAKE_COUNT; i++)
        if ((causes >> i) & 1)
            bwi_json_string(json, NULL, JUDGE_MISTAKES[i].name);
    bwi_json_close(json, ']');
}
