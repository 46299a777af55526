#include "app/commands/picture/figure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

static const double FULL_HEAD = 1e14; /* the least head of 15 digits */
enum { WHOLE_DIGITS = 24, END_DIGITS = 8 };

bool picture_figure_append(void *figure, const char *text, size_t length)
{
    picture_figure *f = figure;
    size_t i = 0;
    for (; i < length && f->head < FULL_HEAD; i++)
        f->head = text[i] >= '0' && text[i] <= '9' ? 10 * f->head + (text[i] - '0') : INFINITY;
    f->dropped = isinf(f->head) ? 0 : f->dropped + (length - i);
    return true;
}

static char *digits_of(const mpz_t value)
{
    return mpz_get_str(bwi_new(mpz_sizeinbase(value, 10) + 2, 1), 10, value);
}

picture_figure picture_figure_of(const mpz_t value)
{
    char *digits = digits_of(value);
    picture_figure figure = {0, 0};
    (void)picture_figure_append(&figure, digits, strlen(digits));
    bwi_free(digits);
    return figure;
}

bool picture_figure_is_less(picture_figure a, picture_figure b)
{
    return a.dropped != b.dropped ? a.dropped < b.dropped : a.head < b.head;
}

double picture_figure_in_units(picture_figure figure, uint64_t exponent)
{
    return figure.head == 0 ? 0 : figure.head * pow(10, (double)figure.dropped - (double)exponent);
}

picture_label picture_figure_label(picture_figure figure, int most, int kept)
{
    picture_label head;
    const int length = snprintf(head.text, sizeof head.text, "%.0f", figure.head);
    if (isinf(figure.head) || (length <= most && figure.dropped == 0))
        return head;
    picture_label label;
    (void)snprintf(label.text, sizeof label.text, "~%c%s%.*se%" PRIu64, head.text[0],
                   kept > 1 ? "." : "", kept - 1, head.text + 1,
                   figure.dropped + (uint64_t)length - 1);
    return label;
}

picture_label picture_ends_label(const char *digits, size_t length)
{
    picture_label label;
    if (length <= WHOLE_DIGITS)
        (void)snprintf(label.text, sizeof label.text, "%.*s", (int)length, digits);
    else
        (void)snprintf(label.text, sizeof label.text, "%.*s...%.*s", END_DIGITS, digits, END_DIGITS,
                       digits + length - END_DIGITS);
    return label;
}

picture_label picture_number_label(const mpz_t value)
{
    char *digits = digits_of(value);
    const picture_label label = picture_ends_label(digits, strlen(digits));
    bwi_free(digits);
    return label;
}

picture_label picture_caption(const picture_style *style)
{
    static const char *const WORDS[][2] = {
        [BW_FORM_EXACT] = {"count", ""},
        [BW_FORM_RESIDUE] = {"count modulo ", ""},
        [BW_FORM_DIGITS] = {"number of digits in the count", ""},
        [BW_FORM_LEADING] = {"leading digits of the count (up to ", ")"},
        [BW_FORM_TRAILING] = {"trailing digits of the count (up to ", ")"},
        [BW_FORM_VALUATION] = {"exponent of ", " in the count"},
    };
    const picture_label parameter =
        style->parameter == NULL ? (picture_label){""} : picture_number_label(style->parameter);
    picture_label label;
    (void)snprintf(label.text, sizeof label.text, "%s%.24s%s", WORDS[style->form][0],
                   parameter.text, WORDS[style->form][1]);
    return label;
}
