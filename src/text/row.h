/* The numbers of one query as they were given. */
#ifndef BW_TEXT_ROW_H
#define BW_TEXT_ROW_H

#include "text/message.h"
#include "text/options.h"
#include "text/value.h"

/* A square of a table of walks has its coordinates and K. */
enum { BWI_MAX_FIELDS = BW_MAX_DIMENSION + 1 };

/* Where each field stands in a row, whatever the order it was given in. */
enum { BWI_KNIGHT_X, BWI_KNIGHT_Y, BWI_KNIGHT_K };
enum { BWI_WALK_K };
enum { BWI_PATHS_N, BWI_PATHS_M, BWI_PAWN_HORSE_X, BWI_PAWN_HORSE_Y };

/* What a field means. The first are the axes, in order. */
typedef enum {
    BWI_ROLE_X,
    BWI_ROLE_Y,
    BWI_ROLE_LAST_AXIS = BW_MAX_DIMENSION - 1,
    BWI_ROLE_K,
    BWI_ROLE_N,
    BWI_ROLE_M,
    BWI_ROLE_HORSE_X,
    BWI_ROLE_HORSE_Y,
    BWI_ROLE_NONE
} bwi_role;

/* What a row of some problem holds, and how it is written. */
typedef struct {
    bwi_command problem;               /* a counting command; none for a list of squares */
    size_t dimension;                  /* of the question */
    size_t count;                      /* 0 for paths whose ends are the question's */
    const char *names[BWI_MAX_FIELDS]; /* of the fields, as JSON and CSV spell them */
    bwi_role roles[BWI_MAX_FIELDS];
    size_t order[BWI_MAX_FIELDS]; /* the field of each number given: --fields and --row-column */
    bool is_ordered;              /* by --fields */
    int64_t origin;               /* 1 under --one-based, else 0 */
    int64_t least_k;              /* the index of a given sequence's first term, else 0 */
    bool allows_ranges;           /* not under a judging command */
    bool keeps_powers;            /* a residue is asked, so a huge K need not be written out */
} bwi_fields;

/* x, y and z; or x1 to x6, past three dimensions. */
const char *bwi_axis_name(size_t axis, size_t dimension);
/* Takes either name off the text, if one stands there. */
bool bwi_take_axis(size_t *axis, bwi_span *text);

/* The problem's own order, from 0. */
void bwi_fields_init(bwi_fields *fields, bwi_command problem, size_t dimension);

/* How many fields, from the first, are the coordinates of a square. */
static inline size_t bwi_count_axes(const bwi_fields *fields)
{
    return fields->count == 0 || fields->roles[0] == BWI_ROLE_K ? 0 : fields->dimension;
}

/* Makes the earlier of each pair its y. */
void bwi_fields_put_rows_first(bwi_fields *fields);

/* "3 numbers (x y k)". */
bwi_shown bwi_show_fields(const bwi_fields *fields);

/* By the names that people give to fields: in --fields, in headers, and in pairs such as x=7.
 * Ignores case, punctuation and a remark in brackets. In two dimensions z and x1 name nothing, for
 * x1,y1,x2,y2 is another header. */
bwi_role bwi_role_named(bwi_span name, const bwi_fields *fields);

/* The field that a role stands for, or fields->count. `roles` has a bit for each role named along
 * with it: the pawn's x and y are its horse's, unless the horse is named too. */
size_t bwi_field_of_role(const bwi_fields *fields, bwi_role role, uint32_t roles);

bool bwi_names_a_field(bwi_span name, const bwi_fields *fields);
bw_status bwi_refuse_field_name(bwi_span name, const bwi_fields *fields, bw_context *context);

/* By field. Coordinates still count from the origin, and none is clamped. */
typedef struct {
    bwi_value values[BWI_MAX_FIELDS];
    uint64_t line; /* where it starts in the input, from 1; 0 for arguments */
} bwi_row;

void bwi_row_init(bwi_row *row);
void bwi_row_clear(bwi_row *row);

/* Adds its numbers, in the order that the input gives them. */
void bwi_row_write(bwi_string *text, const bwi_row *row, const bwi_fields *fields);

/* Reads one field, and refuses a value that it cannot have. */
bw_status bwi_row_parse_field(bwi_row *row, size_t field, bwi_span text, const bwi_fields *fields,
                              bw_context *context);

/* Refuses what no field shows alone: two ranges of different lengths. */
bw_status bwi_row_check_ranges(const bwi_row *row, const bwi_fields *fields, bw_context *context);

/* Refuses what either of those would. */
bw_status bwi_row_check(const bwi_row *row, const bwi_fields *fields, bw_context *context);

/* A single number, counted from 0. One far past every board is brought in to where it still is. */
int64_t bwi_coordinate(const bwi_value *value, int64_t origin);
bw_status bwi_parse_coordinate(int64_t *coordinate, bwi_span text, bw_context *context);

/* One coordinate, or A..B with either end left open. */
bw_status bwi_parse_side(bwi_side *side, bwi_span text, bw_context *context);

/* The box counts from 0. */
void bwi_box_set_side(bw_box *box, size_t axis, bwi_side side, int64_t origin);

#endif
