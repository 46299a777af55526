/* A table as a heat map. On a large board a tile stands for a block of squares. */
#include "app/commands/picture/picture.h"

enum {
    MOST_TILES = 160, /* along a side */
    LONGEST_SIDE = 640,
    LARGEST_TILE = 56,
    LABELLED_TILE = 48, /* the least that holds a count, */
    LETTERED_TILE = 14, /* a mark's letter, */
    RULED_TILE = 10,    /* and lines between tiles */
    LABEL_DIGITS = 6,
    BAR_WIDTH = 16,
    BAR_HEIGHT = 200,
    BAR_GAPS = 7, /* between its ticks, at most */
    LEGEND_WIDTH = 170,
    LEAST_WIDTH = 560
};

/* A tile's paint is a shade of the scale, or else SHADES plus its mark. */
enum { SHADES = 64, FIRST_DARK_SHADE = 36, PAINTS = SHADES + PICTURE_MARKS };

static const uint8_t RAMP[][3] = {
    {253, 240, 178}, {171, 220, 160}, {70, 178, 178}, {40, 110, 172}, {28, 36, 104}};

typedef struct {
    int64_t first;
    size_t squares, block, tiles; /* a block is the squares in a tile */
    double start, tile_size;
} axis;

typedef struct {
    FILE *out;
    const picture_grid *grid;
    picture_scale scale;
    axis x, y;
    uint8_t paints[MOST_TILES * MOST_TILES]; /* row by row */
    bool has_paint[PAINTS];
} heat_map;

static picture_label fill_of(size_t paint)
{
    if (paint >= SHADES)
        return picture_label_of("%s", PICTURE_MARK_LOOKS[paint - SHADES].fill);
    const size_t along = paint * (BWI_LENGTH(RAMP) - 1);
    const size_t part = along % SHADES;
    size_t colour = 0;
    for (size_t i = 0; i < 3; i++)
        colour = colour << 8 |
                 (RAMP[along / SHADES][i] * (SHADES - part) + RAMP[along / SHADES + 1][i] * part) /
                     SHADES;
    return picture_label_of("#%06zx", colour);
}

static size_t paint_of(const heat_map *map, const picture_cell *cell)
{
    if (cell->mark != PICTURE_FREE || !picture_scale_takes(&map->scale, cell->figure))
        return SHADES + cell->mark;
    return (size_t)fmin(SHADES - 1, SHADES * picture_scale_place(&map->scale, cell->figure));
}

/* Within a tile, a horse or its attack shows first, then the greatest figure, then a block. */
static size_t rank_of(size_t paint)
{
    return paint < SHADES                      ? paint + PICTURE_ATTACKED
           : paint - SHADES < PICTURE_ATTACKED ? paint - SHADES
                                               : paint;
}

static void choose_paints(heat_map *map)
{
    const picture_grid *grid = map->grid;
    for (size_t i = 0; i < grid->count; i++)
        if (grid->cells[i].mark == PICTURE_FREE)
            picture_scale_include(&map->scale, grid->cells[i].figure);
    const size_t tiles = map->x.tiles * map->y.tiles;
    memset(map->paints, SHADES + PICTURE_FREE, tiles);
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++) {
            uint8_t *tile = &map->paints[row / map->y.block * map->x.tiles + column / map->x.block];
            const size_t paint = paint_of(map, &grid->cells[row * grid->columns + column]);
            if (rank_of(paint) > rank_of(*tile))
                *tile = (uint8_t)paint;
        }
    }
    for (size_t i = 0; i < tiles; i++)
        map->has_paint[map->paints[i]] = true;
}

static axis axis_for(int64_t first, size_t squares)
{
    const size_t block = squares <= MOST_TILES ? 1 : (squares + MOST_TILES - 1) / MOST_TILES;
    return (axis){
        .first = first, .squares = squares, .block = block, .tiles = (squares + block - 1) / block};
}

static double length_of(const axis *a)
{
    return (double)a->tiles * a->tile_size;
}

static double label_width(const axis *a)
{
    const int first = snprintf(NULL, 0, "%" PRId64, a->first);
    const int last = snprintf(NULL, 0, "%" PRId64, a->first + (int64_t)a->squares - 1);
    return SVG_DIGIT * (first > last ? first : last);
}

/* Squares are square, but a thin board is stretched until it can be seen. */
static void place_axes(heat_map *map)
{
    axis *axes[] = {&map->x, &map->y};
    const double square =
        LONGEST_SIDE / fmax(1, fmax((double)map->x.squares, (double)map->y.squares));
    for (size_t i = 0; i < BWI_LENGTH(axes); i++) {
        const double least = LARGEST_TILE / fmax(1, (double)axes[i]->tiles);
        axes[i]->tile_size =
            fmin(LARGEST_TILE, fmax(ceil(least), floor(square * (double)axes[i]->block)));
    }
    map->x.start =
        SVG_MARGIN + SVG_LINE + fmax(label_width(&map->y), label_width(&map->x) / 2) + SVG_TICK;
    map->y.start = SVG_TOP + 2 * SVG_LINE;
}

/* One path a paint, in which a stretch of like tiles in a row is one rectangle. */
static void draw_tiles(const heat_map *map)
{
    (void)fprintf(
        map->out,
        "<g transform=\"matrix(%.0f 0 0 %.0f %.0f %.0f)\" shape-rendering=\"crispEdges\">\n",
        map->x.tile_size, map->y.tile_size, map->x.start, map->y.start);
    for (size_t paint = 0; paint < PAINTS; paint++) {
        if (!map->has_paint[paint])
            continue;
        (void)fprintf(map->out, "<path fill=\"%s\" d=\"", fill_of(paint).text);
        for (size_t row = 0; row < map->y.tiles; row++) {
            const uint8_t *paints = map->paints + row * map->x.tiles;
            for (size_t first = 0, end = 0; first < map->x.tiles; first = end) {
                while (end < map->x.tiles && paints[end] == paints[first])
                    end++;
                if (paints[first] == paint)
                    (void)fprintf(map->out, "M%zu %zuH%zuv1H%zuz", first, row, end, first);
            }
        }
        (void)fputs("\"/>\n", map->out);
    }
    (void)fputs("</g>\n", map->out);
}

/* A mark's letter, or a figure with as many digits as fit; empty if there is no room. */
static picture_label tile_label(const picture_grid *grid, size_t index, double size)
{
    const picture_cell *cell = &grid->cells[index];
    if (cell->mark != PICTURE_FREE)
        return (picture_label){{PICTURE_MARK_LOOKS[cell->mark].symbol[0]}};
    picture_label label = picture_cell_label(grid, index, LABEL_DIGITS, 2);
    /* A minus sign is narrow. */
    const size_t room =
        cell->figure.head < 0 || cell->figure.exponent < 0 ? LABEL_DIGITS + 1 : LABEL_DIGITS;
    if (strlen(label.text) > room)
        label = picture_cell_label(grid, index, LABEL_DIGITS, 1);
    return size < LABELLED_TILE || strlen(label.text) > room ? (picture_label){""} : label;
}

static void draw_labels(const heat_map *map, bool on_dark)
{
    const double size = fmin(map->x.tile_size, map->y.tile_size);
    if (size < LETTERED_TILE || map->x.block > 1 || map->y.block > 1)
        return;
    (void)fprintf(map->out, "<g font-size=\"11\" fill=\"%s\">\n", on_dark ? "#ffffff" : SVG_INK);
    for (size_t row = 0; row < map->y.tiles; row++) {
        for (size_t column = 0; column < map->x.tiles; column++) {
            const picture_cell *cell = &map->grid->cells[row * map->x.tiles + column];
            const size_t paint = map->paints[row * map->x.tiles + column];
            const bool is_dark = paint < SHADES
                                     ? paint >= FIRST_DARK_SHADE
                                     : cell->mark == PICTURE_BLOCKED || cell->mark == PICTURE_HORSE;
            const picture_label label = tile_label(map->grid, row * map->x.tiles + column, size);
            if (is_dark == on_dark && label.text[0] != '\0')
                svg_text(map->out, map->x.start + ((double)column + 0.5) * map->x.tile_size,
                         map->y.start + ((double)row + 0.5) * map->y.tile_size, SVG_CENTRE,
                         label.text);
        }
    }
    (void)fputs("</g>\n", map->out);
}

/* Draws the rules and ticks of an axis. As in a map, x is on top and y runs downwards. */
static void draw_axis(const heat_map *map, const axis *a, bool is_x)
{
    FILE *out = map->out;
    for (size_t i = 1; i < a->tiles && a->tile_size >= RULED_TILE; i++) {
        const double at = a->start + (double)i * a->tile_size;
        if (is_x)
            svg_line(out, at, map->y.start, 0, length_of(&map->y), "#ffffff");
        else
            svg_line(out, map->x.start, at, length_of(&map->x), 0, "#ffffff");
    }
    const double square = a->tile_size / (double)a->block;
    const double room =
        (is_x ? label_width(a) : SVG_DIGIT) + (square < RULED_TILE ? 2 * SVG_LINE : SVG_DIGIT);
    const int64_t step = (int64_t)picture_round_step(room / square);
    int64_t first = (step - a->first % step) % step;
    if (first >= (int64_t)a->squares)
        first = 0;
    for (int64_t offset = first; offset < (int64_t)a->squares; offset += step) {
        const double at = a->start + ((double)offset + 0.5) * square;
        const picture_label label = picture_label_of("%" PRId64, a->first + offset);
        if (is_x) {
            svg_line(out, at, map->y.start, 0, -SVG_TICK, SVG_FRAME);
            svg_text(out, at, map->y.start - SVG_TICK - SVG_DIGIT, SVG_CENTRE, label.text);
        } else {
            svg_line(out, map->x.start, at, -SVG_TICK, 0, SVG_FRAME);
            svg_text(out, map->x.start - 2 * SVG_TICK, at, SVG_RIGHT, label.text);
        }
    }
}

static void draw_bar(const heat_map *map, double left)
{
    FILE *out = map->out;
    (void)fputs("<linearGradient id=\"ramp\" x1=\"0\" y1=\"1\" x2=\"0\" y2=\"0\">\n", out);
    for (size_t i = 0; i < BWI_LENGTH(RAMP); i++)
        (void)fprintf(out, "<stop offset=\"%zu%%\" stop-color=\"#%02x%02x%02x\"/>\n",
                      100 * i / (BWI_LENGTH(RAMP) - 1), RAMP[i][0], RAMP[i][1], RAMP[i][2]);
    (void)fputs("</linearGradient>\n", out);
    svg_rectangle(out, (svg_box){left, map->y.start, BAR_WIDTH, BAR_HEIGHT}, "url(#ramp)");
    picture_tick ticks[PICTURE_MOST_TICKS];
    const size_t count = picture_scale_ticks(ticks, &map->scale, BAR_GAPS);
    for (size_t i = 0; i < count; i++) {
        const double y = map->y.start + (1 - ticks[i].place) * BAR_HEIGHT;
        svg_line(out, left + BAR_WIDTH, y, SVG_TICK, 0, SVG_FRAME);
        svg_text(out, left + BAR_WIDTH + 2 * SVG_TICK, y, SVG_LEFT, ticks[i].label.text);
    }
}

static double legend_height(const heat_map *map)
{
    double height = map->scale.has_figures ? BAR_HEIGHT + SVG_LINE : 0;
    for (size_t paint = SHADES; paint < PAINTS; paint++)
        height += map->has_paint[paint] ? SVG_LINE : 0;
    return height;
}

static void draw_legend(const heat_map *map, double left)
{
    double y = map->y.start;
    if (map->scale.has_figures) {
        draw_bar(map, left);
        y += BAR_HEIGHT + SVG_LINE;
    }
    for (size_t paint = SHADES; paint < PAINTS; paint++) {
        if (!map->has_paint[paint])
            continue;
        svg_rectangle(map->out, (svg_box){left, y, BAR_WIDTH, BAR_WIDTH}, fill_of(paint).text);
        svg_text(map->out, left + BAR_WIDTH + 2 * SVG_TICK, y + BAR_WIDTH / 2.0, SVG_LEFT,
                 PICTURE_MARK_LOOKS[paint - SHADES].meaning);
        y += SVG_LINE;
    }
}

static void draw_captions(const heat_map *map, double y)
{
    const picture_label colour =
        picture_label_of("Colour: the %s.", picture_caption(map->grid->run->request).text);
    const picture_label blocks = picture_label_of(
        "Each tile shows the greatest of %zu by %zu squares.", map->x.block, map->y.block);
    svg_text(map->out, SVG_MARGIN, y, SVG_LEFT, colour.text);
    if (map->x.block > 1 || map->y.block > 1)
        svg_text(map->out, SVG_MARGIN, y + SVG_LINE, SVG_LEFT, blocks.text);
}

void picture_heat_map(const picture_grid *grid)
{
    FILE *out = grid->run->output->stream;
    const bool row_column = grid->run->request->given[BWI_OPTION_ROW_COLUMN];
    heat_map map = {
        .out = out,
        .grid = grid,
        .scale = {.is_logarithmic = grid->run->request->form == BW_FORM_EXACT},
        .x = axis_for(grid->first_x, grid->columns),
        .y = axis_for(grid->first_y, grid->rows),
    };
    choose_paints(&map);
    place_axes(&map);
    const svg_box board = {map.x.start, map.y.start, length_of(&map.x), length_of(&map.y)};
    const double legend = board.x + board.width + fmax(1.5 * SVG_MARGIN, label_width(&map.x) / 2);
    const double bottom = board.y + fmax(board.height, legend_height(&map));
    svg_open(out, fmax(LEAST_WIDTH, legend + LEGEND_WIDTH), bottom + 3 * SVG_LINE,
             grid->run->arguments);
    draw_tiles(&map);
    draw_axis(&map, &map.x, true);
    draw_axis(&map, &map.y, false);
    svg_rectangle(out, board, "none");
    draw_labels(&map, false);
    draw_labels(&map, true);
    svg_text(out, board.x + board.width / 2, SVG_TOP + SVG_TICK, SVG_CENTRE,
             row_column ? "column" : "x");
    if (row_column)
        svg_upright_text(out, SVG_MARGIN, board.y + board.height / 2, "row");
    else
        svg_text(out, SVG_MARGIN, board.y + board.height / 2, SVG_LEFT, "y");
    draw_legend(&map, legend);
    draw_captions(&map, bottom + SVG_LINE);
    (void)fputs("</svg>\n", out);
}
