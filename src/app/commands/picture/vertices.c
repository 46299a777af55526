/* A graph's table as a dot chart: a line for each vertex, with its name and its answer. */
#include "app/commands/picture/picture.h"

enum {
    CHART_WIDTH = 480,
    INSET = 12,
    GAPS = 5,
    DOT_RADIUS = 4,
    LONGEST_NAME = 40,
    WHOLE_DIGITS = 12,
    KEPT_DIGITS = 5,
    LABEL_WIDTH = 150,
    LETTER_WIDTH = 12 /* of the widest, at the size of the text */
};

static bwi_span name_of(const picture_grid *grid, size_t vertex)
{
    return bwi_span_of(bw_graph_name(grid->run->request->question->graph, (uint32_t)vertex));
}

static double x_at(svg_box frame, double place)
{
    return frame.x + INSET + place * (frame.width - 2 * INSET);
}

static void draw_vertex(const picture_grid *grid, size_t vertex, const picture_scale *scale,
                        svg_box frame)
{
    FILE *out = grid->run->output->stream;
    const picture_cell *cell = &grid->cells[vertex];
    const double y = frame.y + ((double)vertex + 0.5) * SVG_LINE;
    (void)fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" dy=\"0.35em\" text-anchor=\"end\">",
                  frame.x - 2 * SVG_TICK, y);
    svg_write_escaped(out, name_of(grid, vertex), LONGEST_NAME);
    (void)fputs("</text>\n", out);
    svg_line(out, frame.x, y, frame.width, 0, SVG_GRID);
    if (cell->mark == PICTURE_FREE && picture_scale_takes(scale, cell->figure))
        (void)fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%d\" fill=\"" SVG_CURVE "\"/>\n",
                      x_at(frame, picture_scale_place(scale, cell->figure)), y, DOT_RADIUS);
    const picture_label label = picture_cell_label(grid, vertex, WHOLE_DIGITS, KEPT_DIGITS);
    svg_text(out, frame.x + frame.width + 2 * SVG_TICK, y, SVG_LEFT,
             cell->mark == PICTURE_FREE ? label.text : PICTURE_MARK_LOOKS[cell->mark].meaning);
}

void picture_vertices(const picture_grid *grid)
{
    FILE *out = grid->run->output->stream;
    picture_scale scale = {.is_logarithmic = grid->run->request->form == BW_FORM_EXACT};
    size_t letters = 1;
    for (size_t i = 0; i < grid->count; i++) {
        letters = FLINT_MAX(letters, bwi_span_characters(name_of(grid, i)));
        if (grid->cells[i].mark == PICTURE_FREE)
            picture_scale_include(&scale, grid->cells[i].figure);
    }
    const svg_box frame = {2 * SVG_MARGIN + LETTER_WIDTH * fmin((double)letters, LONGEST_NAME),
                           SVG_TOP + 2 * SVG_LINE, CHART_WIDTH, (double)grid->count * SVG_LINE};
    svg_open(out, frame.x + frame.width + LABEL_WIDTH, frame.y + frame.height + SVG_MARGIN,
             grid->run->arguments);
    svg_text(out, x_at(frame, 0.5), SVG_TOP + SVG_TICK, SVG_CENTRE,
             picture_caption(grid->run->request).text);
    picture_tick ticks[PICTURE_MOST_TICKS];
    const size_t count = picture_scale_ticks(ticks, &scale, GAPS);
    for (size_t i = 0; i < count; i++) {
        const double x = x_at(frame, ticks[i].place);
        svg_line(out, x, frame.y, 0, frame.height, SVG_GRID);
        svg_text(out, x, frame.y - 2 * SVG_TICK, SVG_CENTRE, ticks[i].label.text);
    }
    for (size_t i = 0; i < grid->count; i++)
        draw_vertex(grid, i, &scale, frame);
    svg_rectangle(out, frame, "none");
    (void)fputs("</svg>\n", out);
}
