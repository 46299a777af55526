/* The names that people give to fields: in --fields, in headers, and in pairs such as x=7. */
#ifndef BW_TEXT_NAMES_H
#define BW_TEXT_NAMES_H

#include "text/row.h"

/* Ignores case, punctuation and a remark in brackets. */
bwi_role bwi_role_named(bwi_span name);

/* The field that a role stands for, or fields->count. `roles` has a bit for each role named along
 * with it: the pawn's x and y are its horse's, unless the horse is named too. */
size_t bwi_field_of_role(const bwi_fields *fields, bwi_role role, uint32_t roles);

bool bwi_names_a_field(bwi_span name, const bwi_fields *fields);

#endif
