/* One JSON object on one line. In every call, `key` is NULL inside an array. */
#ifndef BW_APP_IO_JSON_H
#define BW_APP_IO_JSON_H

#include <stdio.h>

#include "boardwalk.h"

typedef struct {
    FILE *stream;
    bool needs_comma;
} cli_json;

cli_json cli_json_begin(FILE *stream);
/* Ends the object and the line. */
void cli_json_end(cli_json *json);

void cli_json_begin_object(cli_json *json, const char *key);
void cli_json_end_object(cli_json *json);
void cli_json_begin_array(cli_json *json, const char *key);
void cli_json_end_array(cli_json *json);

/* Any bytes, escaped. The second is for users' text, cut to `most` characters as by bwi_escape. */
void cli_json_string(cli_json *json, const char *key, const char *text);
void cli_json_excerpt(cli_json *json, const char *key, const char *text, size_t length,
                      size_t most);
/* As a string, since it may pass 2^53. */
void cli_json_integer(cli_json *json, const char *key, const mpz_t value);
/* As a number: only for what cannot pass 2^53. */
void cli_json_number(cli_json *json, const char *key, int64_t value);
void cli_json_bool(cli_json *json, const char *key, bool value);

/* Writes only what precedes a value, which the caller then writes to the stream. */
void cli_json_key(cli_json *json, const char *key);

#endif
