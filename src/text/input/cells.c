#include "text/input/cells.h"

static const char OPENING[] = "([{", CLOSING[] = ")]}";

static bool take_dots(bwi_span *text)
{
    return bwi_span_take(text, "...") || bwi_span_take(text, "…");
}

/* What may be a number: it holds round brackets only as an expression does. A no-break space may
 * mark thousands, so it parts nothing. */
static bwi_span next_word(bwi_span text)
{
    const char *at = text.start;
    for (int64_t open = 0; (at = bwi_span_skip_digits((bwi_span){at, text.end})) < text.end; at++) {
        open += (*at == '(') - (*at == ')');
        if (open < 0 || bwi_is_one_of(*at, " \t,;|[]{}") || take_dots(&(bwi_span){at, text.end}))
            break;
    }
    return (bwi_span){text.start, at};
}

/* As in (2^5-1)*3 or (1/2), 1, where the bracket is not a row's. */
static bool starts_number(bwi_span text)
{
    const char *end = next_word((bwi_span){text.start + 1, text.end}).end;
    return *text.start == '(' && text.end - end > 1 && *end == ')' &&
           bwi_is_one_of(end[1], "+-*/^,");
}

static void end_row(bwi_cell_scanner *in)
{
    in->column = in->marks = 0;
}

static bool take_bracket(bwi_cell_scanner *in)
{
    const char c = *in->rest.start;
    const uint32_t most = in->is_list ? 1 : 2;
    if (bwi_is_one_of(c, OPENING)) {
        if (in->column > 0 || in->depth == most || in->has_closed || starts_number(in->rest))
            return false;
        in->closers[in->depth++] = CLOSING[strchr(OPENING, c) - OPENING];
        in->deepest = FLINT_MAX(in->deepest, in->depth);
    } else if (in->depth > 0 && c == in->closers[in->depth - 1] &&
               (in->column > 0 || in->depth == 1)) {
        in->has_closed = --in->depth == 0 && in->deepest == most;
    } else if (in->depth == 0 && c == ')' && in->is_in_call) {
        in->is_in_call = false;
        in->has_closed = true;
    } else {
        return false;
    }
    in->rest.start++;
    end_row(in);
    return true;
}

/* Before a matrix: NAME =, Out[1]=, NAME( and Sage's ring. After it: dtype=NAME. */
static bool take_name(bwi_cell_scanner *in)
{
    bwi_span rest = in->rest;
    if (in->is_list || in->depth > 0 || !bwi_is_letter(*rest.start))
        return false;
    if (in->is_in_call) {
        if (bwi_span_take(&rest, "dtype="))
            rest.start = next_word(rest).end;
        else if (!bwi_span_take(&rest, "zz,") && !bwi_span_take(&rest, "qq,"))
            return false;
    } else {
        rest.start = bwi_span_until(rest, "([ \t:=,;").end;
        rest.start = bwi_span_skip(rest, "[0123456789] \t:");
        if (in->has_begun || rest.start == rest.end || !bwi_is_one_of(*rest.start, "(="))
            return false;
        in->is_in_call = *rest.start++ == '(';
    }
    in->rest = rest;
    return true;
}

/* False if what stands next is a cell, or has no place there. */
static bool take_punctuation(bwi_cell_scanner *in)
{
    const char c = *in->rest.start;
    if (bwi_is_digit(c))
        return false;
    if (c == ';' && in->depth > 0 && !in->is_list) {
        end_row(in);
    } else if (c == ',' || c == ';') {
        in->marks++;
        in->mark = c;
    } else if (in->is_list && take_dots(&in->rest)) {
        return in->has_dots = true;
    } else if (!bwi_is_one_of(c, in->is_list ? BWI_SPACES : BWI_SPACES "|") &&
               !(c == '.' && in->has_closed)) {
        return take_bracket(in) || take_name(in);
    }
    in->rest.start++;
    return true;
}

/* Why a cell cannot stand where the scanner does, or NULL. */
static const char *objection(const bwi_cell_scanner *in, bwi_span cell)
{
    if (take_dots(&(bwi_span){cell.start, in->rest.end}))
        return "has entries left out; save the whole matrix, as NumPy's savetxt does";
    if (in->has_closed || in->has_dots || in->depth != in->deepest)
        return in->is_list ? "follows the end of the list"
                           : "stands outside the rows of the matrix";
    if (bwi_span_is_empty(cell))
        return "starts with a mark that is out of place";
    if (in->marks > (in->column > 0))
        return "follows an empty cell; write 0 there";
    if (in->marks > 0 && in->earlier_mark != 0 && in->mark != in->earlier_mark)
        return "follows both commas and semicolons; a decimal takes a point";
    return NULL;
}

bw_status bwi_next_cell(bwi_span *cell, bwi_cell_scanner *in)
{
    while (in->rest.start < in->rest.end && take_punctuation(in))
        continue;
    *cell = next_word(in->rest);
    if (bwi_span_is_empty(in->rest)) {
        /* An inner row may be wrapped. */
        if (!in->is_list && in->depth < 2)
            end_row(in);
        return BW_OK;
    }
    const char *cause = objection(in, *cell);
    if (cause != NULL)
        return BWI_FAIL_ON(in->context, BW_INVALID, in->rest, "%s", cause);
    in->rest.start = cell->end;
    in->earlier_mark = (char)(in->marks > 0 ? in->mark : in->earlier_mark);
    in->has_begun = true;
    in->marks = 0;
    in->column++;
    if (bwi_is_digit(*cell->start) && bwi_is_digit(cell->end[-1]))
        return BW_OK;
    /* As in JSON and CSV, it may stand in quotes. */
    *cell = bwi_span_trim(*cell, BWI_SPACES);
    if (bwi_span_length(*cell) > 2 && bwi_is_one_of(*cell->start, "\"'") &&
        cell->end[-1] == *cell->start)
        *cell = (bwi_span){cell->start + 1, cell->end - 1};
    return BW_OK;
}

bw_status bwi_finish_cells(const bwi_cell_scanner *in)
{
    if (in->depth > 0 || in->is_in_call)
        return BWI_FAIL(in->context, BW_INVALID, "the %s lacks its closing '%c'",
                        in->is_list ? "list" : "matrix",
                        in->depth > 0 ? in->closers[in->depth - 1] : ')');
    if (!in->has_begun && !(in->is_list && in->has_closed))
        return BWI_FAIL(in->context, BW_INVALID, "%s",
                        in->is_list ? "the list holds no number; an empty one is []"
                                    : "the file holds no matrix");
    return BW_OK;
}
