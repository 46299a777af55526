/* The stages of bwi_request_parse, in their order. */
#ifndef BW_TEXT_ARGUMENTS_STAGES_H
#define BW_TEXT_ARGUMENTS_STAGES_H

#include "text/arguments/request.h"
#include "text/message.h"

/* Sorts the arguments into the command, options and operands. Goes on past a fault, so as to find
 * the command and --help, and then reports the first. */
bw_status bwi_scan_arguments(bwi_request *request, size_t count, const char *const *arguments,
                             bw_context *context);

/* Takes PROBLEM off the operands, and refuses options that clash or do not apply. */
bw_status bwi_check_usage(bwi_request *request, bw_context *context);

/* The values of all options but the question's. */
bw_status bwi_read_settings(bwi_request *request, bw_context *context);

/* The query among the operands, if there is one. */
bw_status bwi_read_operands(bwi_request *request, bw_context *context);

bw_status bwi_read_question(bwi_request *request, bw_context *context);

/* Where no numbers were given: the far corner, or else the input is to be read. */
bw_status bwi_settle_query(bwi_request *request, bw_context *context);

/* ---- What they share ---- */

/* The index of a name among all of an option's choices, or SIZE_MAX. Case does not matter. */
size_t bwi_find_choice(bwi_option option, bwi_span name);

/* Extends the message with the nearest of the command's choices, or else with all. */
void bwi_suggest_choice(bw_context *context, bwi_option option, bwi_command command, bwi_span name);

/* Sets `text` to the expression that an argument stands for: folded, without thousands separators,
 * and read from the file if it is @FILE. */
bw_status bwi_expand_argument(bwi_string *text, const char *argument,
                              const bwi_input_options *options, bw_context *context);

/* Give the question the board that a file draws, and the blocked squares that one lists. */
bw_status bwi_read_map(bwi_request *request, const char *path, bw_context *context);
bw_status bwi_read_blocks(bwi_request *request, const char *path, bw_context *context);

#endif
