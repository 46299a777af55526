#include "app/commands/counting/reading.h"

#include <inttypes.h>
#include <stdio.h>

#include "text/escape.h"

enum { MOST_LISTED = 12, PHRASE_SIZE = 160 };

static void add_item(bwi_string *text, const char *label, const char *value)
{
    if (text->length > 0)
        bwi_string_add(text, "; ");
    bwi_string_add(text, label);
    if (value != NULL)
        bwi_string_add(text, bwi_show_name(value).text);
}

/* An item for each use of the option. */
static void add_uses(bwi_string *text, const bwi_request *request, bwi_option option,
                     const char *label)
{
    size_t uses = 0;
    for (size_t i = 0; i < request->argument_count; i++)
        if (request->arguments[i].option == option && uses++ < MOST_LISTED)
            add_item(text, label, request->arguments[i].value);
    if (uses > MOST_LISTED) {
        char rest[PHRASE_SIZE];
        (void)snprintf(rest, sizeof rest, "and %zu more", uses - MOST_LISTED);
        add_item(text, rest, NULL);
    }
}

static void describe_board(bwi_string *text, const bwi_request *request)
{
    const int64_t origin = request->fields.origin;
    char phrase[PHRASE_SIZE];
    if (request->width > 0) {
        (void)snprintf(phrase, sizeof phrase,
                       "x in %" PRId64 "..%" PRId64 ", y in %" PRId64 "..%" PRId64, origin,
                       request->width - 1 + origin, origin, request->height - 1 + origin);
        add_item(text, phrase, NULL);
    } else if (request->given[BWI_OPTION_BOARD]) {
        add_uses(text, request, BWI_OPTION_BOARD, "the ");
    } else {
        add_item(text, origin == 0 ? "x in 0..n, y in 0..m" : "x in 1..n, y in 1..m", NULL);
    }
    add_uses(text, request, BWI_OPTION_WRAP, "wrapped in ");
}

static void describe_moves(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_PIECE, "");
    add_uses(text, request, BWI_OPTION_MOVES, "steps ");
    add_uses(text, request, BWI_OPTION_SLIDES, "slides ");
    if (text->length == 0)
        add_item(text, request->family == BW_WALKS ? "knight" : "steps 1,0 0,1", NULL);
}

static void describe_blocked(bwi_string *text, const bwi_request *request)
{
    if (request->problem == BWI_COMMAND_PAWN)
        add_item(text, "the query's horse and its attacks", NULL);
    add_uses(text, request, BWI_OPTION_MAP, "as drawn in ");
    add_uses(text, request, BWI_OPTION_BLOCK, "");
    add_uses(text, request, BWI_OPTION_BLOCKS, "as listed in ");
    add_uses(text, request, BWI_OPTION_HORSE, "a horse and its attacks at ");
    add_uses(text, request, BWI_OPTION_BELOW_DIAGONAL, "all with y > x");
    if (text->length == 0)
        add_item(text, "nothing", NULL);
}

static void describe_starts(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_FROM, "");
    if (text->length == 0)
        add_item(text, request->fields.origin == 0 ? "0,0" : "1,1", NULL);
}

static void describe_ends(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_TO, "");
    if (text->length > 0)
        return;
    if (request->given[BWI_OPTION_TABLE])
        add_item(text, "each square in turn", NULL);
    else if (request->problem == BWI_COMMAND_WALK)
        add_item(text, "any", NULL);
    else
        add_item(text, request->family == BW_WALKS ? "x,y" : "n,m", NULL);
}

static void describe_rules(bwi_string *text, const bwi_request *request)
{
    add_uses(text, request, BWI_OPTION_AT_MOST, "at most k moves");
    add_uses(text, request, BWI_OPTION_FIRST_ARRIVAL, "only the last move lands on an end");
    add_uses(text, request, BWI_OPTION_FREE_START, "a blocked start may be left");
    add_uses(text, request, BWI_OPTION_ROW_COLUMN, "options give pairs as y,x");
}

static void describe_form(bwi_string *text, const bwi_request *request)
{
    static const char *const PHRASES[][2] = {
        [BW_FORM_EXACT] = {"the exact count", ""},
        [BW_FORM_RESIDUE] = {"the count modulo ", ""},
        [BW_FORM_DIGITS] = {"how many digits the count has", ""},
        [BW_FORM_LEADING] = {"the count's first ", " digits"},
        [BW_FORM_TRAILING] = {"the count's last ", " digits"},
        [BW_FORM_VALUATION] = {"the exponent of ", " in the count"}};
    bwi_string_add(text, PHRASES[request->form][0]);
    if (bwi_request_parameter(request) != NULL) {
        bwi_string number = {0};
        bwi_string_add_mpz(&number, request->parameter, 10);
        bwi_string_add(text, bwi_show(number.text, number.length).text);
        bwi_string_clear(&number);
    }
    bwi_string_add(text, PHRASES[request->form][1]);
}

const cli_aspect CLI_ASPECTS[CLI_ASPECT_COUNT] = {
    {"board", describe_board}, {"moves", describe_moves}, {"blocked", describe_blocked},
    {"from", describe_starts}, {"to", describe_ends},     {"rules", describe_rules},
    {"answer", describe_form}};
