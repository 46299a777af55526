/* A range as a plot. In a long range, a column of the plot stands for a stretch of terms. */
#include "app/commands/picture/picture.h"

enum {
    PLOT_WIDTH = 640,
    PLOT_HEIGHT = 360,
    INSET = 12, /* between the frame and the points */
    MOST_COLUMNS = 600,
    MOST_LARGE_DOTS = 130,
    /* Indexes this much larger than their range are counted from the first. */
    OFFSET_RATIO = 1000
};

/* A plot shows nothing until its last term, so unlike a stream it cannot be left early. */
enum { MOST_TERMS = 100000000 };

typedef struct {
    const bwi_request *request;
    picture_label axis_name;
    picture_scale indexes, answers;
    uint64_t terms, terms_per_column;
    picture_scale columns[MOST_COLUMNS]; /* the answers of each */
} range_plot;

static void include_index(range_plot *plot, const mpz_t index)
{
    BWI_SCOPED(bwi_string_clear) bwi_string digits = {0};
    bwi_string_add_mpz(&digits, index, 10);
    picture_reading reading = {0};
    (void)picture_read(&reading, digits.text, digits.length);
    picture_scale_include(&plot->indexes, picture_figure_of(&reading));
}

static void lay_out_indexes(range_plot *plot, const char *axis, const bwi_value *range)
{
    BWI_TEMPORARY(mpz, span);
    BWI_TEMPORARY(mpz, index);
    mpz_mul_ui(span, range->step, plot->terms - 1);
    mpz_tdiv_q_ui(index, range->number, OFFSET_RATIO);
    if (mpz_cmpabs_ui(index, OFFSET_RATIO) > 0 && mpz_cmpabs(index, span) > 0) {
        mpz_abs(index, range->number);
        plot->axis_name = picture_label_of("%s %c %s", axis, mpz_sgn(range->number) > 0 ? '-' : '+',
                                           picture_number_label(index).text);
        mpz_set_ui(index, 0);
    } else {
        plot->axis_name = picture_label_of("%s", axis);
        mpz_set(index, range->number);
    }
    include_index(plot, index);
    mpz_add(index, index, span);
    include_index(plot, index);
}

static bw_status take_term(void *data, const bwi_result *term, bw_context *context)
{
    range_plot *plot = data;
    cli_progress_of_whole("terms of the range", (double)term->position / (double)plot->terms);
    picture_reading reading = {0};
    BWI_TRY(bw_answer_write(term->answer, picture_read, &reading, context));
    const picture_figure figure = picture_figure_of(&reading);
    picture_scale *column = &plot->columns[term->position / plot->terms_per_column];
    column->is_logarithmic = plot->answers.is_logarithmic;
    picture_scale_include(column, figure);
    picture_scale_include(&plot->answers, figure);
    return BW_OK;
}

static double x_at(svg_box frame, double place)
{
    return frame.x + INSET + place * (frame.width - 2 * INSET);
}

static double y_at(svg_box frame, double place)
{
    return frame.y + INSET + (1 - place) * (frame.height - 2 * INSET);
}

/* At the middle of the column's terms. */
static double column_x(const range_plot *plot, svg_box frame, size_t index)
{
    const double last_term = (double)(plot->terms - 1);
    const double first = (double)index * (double)plot->terms_per_column;
    const double last = fmin(last_term, first + (double)(plot->terms_per_column - 1));
    return x_at(frame, last_term > 0 ? (first + last) / 2 / last_term : 0.5);
}

static double answer_y(const range_plot *plot, svg_box frame, picture_figure figure)
{
    return y_at(frame, picture_scale_place(&plot->answers, figure));
}

/* Only what grows is joined by a line. Each column is a round stroke, so one term is a dot. */
static void draw_answers(FILE *out, const range_plot *plot, svg_box frame, double zero_y)
{
    (void)fprintf(
        out, "<g fill=\"none\" stroke=\"%s\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n",
        SVG_CURVE);
    const bw_form form = plot->request->form;
    if (form == BW_FORM_EXACT || form == BW_FORM_DIGITS || form == BW_FORM_DECIMAL) {
        (void)fputs("<polyline stroke-opacity=\"0.5\" points=\"", out);
        for (size_t i = 0; i < MOST_COLUMNS; i++)
            if (plot->columns[i].has_figures)
                (void)fprintf(out, "%.1f,%.1f ", column_x(plot, frame, i),
                              answer_y(plot, frame, plot->columns[i].high));
        (void)fputs("\"/>\n", out);
    }
    const double dot = plot->terms <= MOST_LARGE_DOTS ? 6 : plot->terms_per_column == 1 ? 3 : 2;
    (void)fprintf(out, "<path stroke-width=\"%.0f\" d=\"", dot);
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        const picture_scale *column = &plot->columns[i];
        if (column->has_figures)
            (void)fprintf(out, "M%.1f %.1fV%.1f", column_x(plot, frame, i),
                          answer_y(plot, frame, column->high), answer_y(plot, frame, column->low));
        if (column->has_zero)
            (void)fprintf(out, "M%.1f %.1fv0", column_x(plot, frame, i), zero_y);
    }
    (void)fputs("\"/>\n</g>\n", out);
}

static double widest_label(const picture_tick *ticks, size_t count)
{
    double width = 0;
    for (size_t i = 0; i < count; i++)
        width = fmax(width, SVG_DIGIT * (double)strlen(ticks[i].label.text));
    return width;
}

static void draw_indexes(FILE *out, const range_plot *plot, svg_box frame, double bottom)
{
    picture_tick ticks[PICTURE_MOST_TICKS];
    int gaps = PICTURE_MOST_TICKS - 3;
    size_t count = 0;
    do
        count = picture_scale_ticks(ticks, &plot->indexes, --gaps);
    while (gaps > 1 && (double)count * (widest_label(ticks, count) + SVG_DIGIT) > frame.width);
    for (size_t i = 0; i < count; i++) {
        const double x = x_at(frame, ticks[i].place);
        svg_line(out, x, frame.y, 0, frame.height, SVG_GRID);
        svg_line(out, x, bottom, 0, SVG_TICK, SVG_FRAME);
        svg_text(out, x, bottom + SVG_TICK + 2 * SVG_TICK, SVG_CENTRE, ticks[i].label.text);
    }
    svg_text(out, x_at(frame, 0.5), bottom + 2 * SVG_LINE, SVG_CENTRE, plot->axis_name.text);
}

static void draw_captions(FILE *out, const range_plot *plot, svg_box frame, double bottom)
{
    const picture_label strokes =
        picture_label_of("Each stroke spans the least and the greatest of %" PRIu64 " terms.",
                         plot->terms_per_column);
    svg_upright_text(out, SVG_MARGIN, y_at(frame, 0.5), picture_caption(plot->request).text);
    if (plot->terms_per_column > 1)
        svg_text(out, frame.x, bottom + 3 * SVG_LINE, SVG_LEFT, strokes.text);
}

static void draw(FILE *out, const range_plot *plot, const char *const *title)
{
    picture_tick ticks[PICTURE_MOST_TICKS];
    const size_t count = picture_scale_ticks(ticks, &plot->answers, PLOT_HEIGHT / (2 * SVG_LINE));
    const double left =
        SVG_MARGIN + SVG_LINE + SVG_TICK + fmax(3 * SVG_DIGIT, widest_label(ticks, count));
    /* Zero counts get a strip of their own: under a scale of counts, and over one of exponents. */
    const bool strip_on_top = plot->request->form == BW_FORM_VALUATION;
    const bool has_strip = plot->answers.has_zero && !picture_scale_is_mirrored(&plot->answers);
    const double strip_room = has_strip ? SVG_LINE + SVG_TICK : 0;
    const svg_box frame = {left, SVG_TOP + (strip_on_top ? strip_room : 0), PLOT_WIDTH,
                           PLOT_HEIGHT};
    const double bottom = SVG_TOP + PLOT_HEIGHT + strip_room;
    const svg_box strip = {left, strip_on_top ? SVG_TOP : bottom - SVG_LINE, PLOT_WIDTH, SVG_LINE};
    const double zero_y =
        has_strip ? strip.y + strip.height / 2 : answer_y(plot, frame, (picture_figure){0, 0});

    svg_open(out, left + PLOT_WIDTH + 2 * SVG_MARGIN, bottom + 4 * SVG_LINE, title);
    for (size_t i = 0; i < count; i++) {
        const double y = y_at(frame, ticks[i].place);
        svg_line(out, left, y, PLOT_WIDTH, 0, SVG_GRID);
        svg_line(out, left, y, -SVG_TICK, 0, SVG_FRAME);
        svg_text(out, left - 2 * SVG_TICK, y, SVG_RIGHT, ticks[i].label.text);
    }
    draw_indexes(out, plot, frame, bottom);
    svg_rectangle(out, frame, "none");
    if (has_strip) {
        svg_rectangle(out, strip, "none");
        svg_text(out, left - 2 * SVG_TICK, zero_y, SVG_RIGHT, strip_on_top ? "inf" : "0");
    }
    draw_answers(out, plot, frame, zero_y);
    draw_captions(out, plot, frame, bottom);
    (void)fputs("</svg>\n", out);
}

bw_status picture_plot(const cli_run *run, bwi_solver *solver, size_t field)
{
    const bwi_request *request = run->request;
    const uint64_t terms = solver->terms;
    if (terms > MOST_TERMS)
        return BWI_FAIL(run->context, BW_LIMIT,
                        "the plot needs %" PRIu64 " terms, and the limit is %d", terms, MOST_TERMS);
    range_plot plot = {.request = request,
                       .answers = {.is_logarithmic = request->form == BW_FORM_EXACT},
                       .terms = terms,
                       .terms_per_column = (terms - 1) / MOST_COLUMNS + 1};
    if (request->form == BW_FORM_RESIDUE || request->form == BW_FORM_TRAILING)
        picture_scale_include(&plot.answers, (picture_figure){0, 0});
    lay_out_indexes(&plot, request->fields.names[field], &solver->row->values[field]);
    BWI_TRY(bwi_solve(solver, take_term, &plot));
    draw(run->output->stream, &plot, run->arguments);
    return BW_OK;
}
