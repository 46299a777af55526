#include "paths/sweep_row.h"

BWI_CELL_INLINE void *source_of(bwi_cells cells, const bwi_row_inputs *job,
                                const bwi_swept_row *row, size_t link, size_t position)
{
    const bwi_feed *from = &job->feeds[link];
    int64_t source = (int64_t)position + from->shift;
    if (source < 0)
        source += job->sweep->frame.period;
    if ((uint64_t)source >= from->width)
        return NULL;
    if (!from->is_plain) {
        const bwi_vector landing =
            bwi_frame_square(&job->sweep->frame, row->index, row->first_column + (int64_t)position);
        if (!bwi_link_is_clear(&job->links, &job->links.links[link], job->sweep->instance, landing))
            return NULL;
    }
    return bwi_cell_at(cells, from->cells, (size_t)source * row->layers);
}

/* A cell that holds the sum of the links: `sum`, or the only source. NULL if there is none. A link
 * that subtracts has a source only if an earlier one that adds has. */
BWI_CELL_INLINE void *sum_links(bwi_cells cells, const bwi_row_inputs *job,
                                const bwi_swept_row *row, size_t position, void *sum)
{
    void *total = NULL;
    for (size_t link = 0; link < job->links.count; link++) {
        void *source = source_of(cells, job, row, link, position);
        if (source == NULL)
            continue;
        if (total != NULL && job->links.links[link].subtracts)
            bwi_cell_sub(cells, sum, total, source);
        else if (total != NULL)
            bwi_cell_add(cells, sum, total, source);
        total = total == NULL ? source : sum;
    }
    return total;
}

/* A slide's running total is what it carries onward: this count, and what passes through. */
BWI_CELL_INLINE void carry_slides(bwi_cells cells, const bwi_row_inputs *job,
                                  const bwi_swept_row *row, size_t position, void *count)
{
    for (size_t link = 0; link < job->links.count; link++) {
        const size_t layer = job->links.links[link].layer;
        if (layer == 0)
            continue;
        const void *passing = job->marks[position] & BWI_MARK_BLOCKED
                                  ? NULL
                                  : source_of(cells, job, row, link, position);
        if (passing != NULL)
            bwi_cell_add(cells, bwi_cell_at(cells, count, layer), passing, count);
        else
            bwi_cell_set(cells, bwi_cell_at(cells, count, layer), count);
    }
}

BWI_CELL_INLINE void fill_square(bwi_cells cells, const bwi_row_inputs *job,
                                 const bwi_swept_row *row, size_t position)
{
    const uint8_t mark = job->marks[position];
    void *sum = job->scratch;
    void *count = bwi_cell_at(cells, row->cells, position * row->layers);
    void *total = mark & BWI_MARK_BLOCKED ? NULL : sum_links(cells, job, row, position, sum);
    const bool starts =
        mark == BWI_MARK_START || (mark & BWI_MARK_START && job->sweep->instance->free_start);
    if (total == NULL)
        bwi_cell_set_bit(cells, count, starts);
    else if (starts)
        bwi_cell_add(cells, count, total, bwi_cell_at(cells, job->scratch, 1));
    else if (total == sum)
        bwi_cell_move(cells, count, sum);
    else
        bwi_cell_set(cells, count, total);
    if (row->layers > 1)
        carry_slides(cells, job, row, position, count);
}

BWI_CELL_INLINE void *fed_cell(bwi_cells cells, bwi_feed from, size_t position)
{
    return bwi_cell_at(cells, from.cells, position + (size_t)from.shift);
}

/* Most squares have no mark, and are reached by each of two or more plain steps. Fills those from
 * `position` on, and returns the first that has a mark, or `end`. */
BWI_CELL_INLINE size_t fill_open_squares(bwi_cells cells, const bwi_row_inputs *job, void *counts,
                                         size_t position, size_t end)
{
    const bwi_feed *feeds = job->feeds;
    const size_t last = job->links.count - 1;
    const bwi_feed first_feed = feeds[0];
    const bwi_feed last_feed = feeds[last];
    const uint8_t *marks = job->marks;
    uint64_t word = 0;
    void *sum = cells.kind == BWI_WORD_CELLS ? &word : job->scratch;
    for (; position < end && marks[position] == 0; position++) {
        void *count = bwi_cell_at(cells, counts, position);
        if (last == 1) {
            bwi_cell_add(cells, count, fed_cell(cells, first_feed, position),
                         fed_cell(cells, last_feed, position));
            continue;
        }
        bwi_cell_add(cells, sum, fed_cell(cells, first_feed, position),
                     fed_cell(cells, feeds[1], position));
        for (size_t link = 2; link < last; link++)
            bwi_cell_add(cells, sum, sum, fed_cell(cells, feeds[link], position));
        bwi_cell_add(cells, count, sum, fed_cell(cells, last_feed, position));
    }
    return position;
}

BWI_CELL_INLINE void fill_squares(bwi_cells cells, const bwi_row_inputs *job,
                                  const bwi_swept_row *row, size_t first, size_t end)
{
    int64_t inner_first = 0;
    int64_t inner_end = row->layers == 1 && job->links.count > 1 ? (int64_t)end : 0;
    for (const bwi_feed *from = job->feeds; from < job->feeds + job->links.count; from++) {
        inner_first = FLINT_MAX(inner_first, -from->shift);
        inner_end = FLINT_MIN(inner_end, (int64_t)from->width - from->shift);
    }
    for (size_t position = first; position < end; position++) {
        if (inner_first <= (int64_t)position && (int64_t)position < inner_end)
            position = fill_open_squares(cells, job, row->cells, position, (size_t)inner_end);
        if (position < end)
            fill_square(cells, job, row, position);
    }
}

void bwi_fill_row(const bwi_row_inputs *inputs, const bwi_swept_row *row, size_t first, size_t end)
{
    const bwi_cells cells = inputs->sweep->cells;
    if (cells.kind == BWI_WORD_CELLS)
        fill_squares((bwi_cells){.kind = BWI_WORD_CELLS, .word_modulus = cells.word_modulus},
                     inputs, row, first, end);
    else
        fill_squares(cells, inputs, row, first, end);
}
