/* JSON objects, one a line, written at the end of a string. The first member of a line opens its
 * object. In every call, `key` is NULL inside an array. */
#ifndef BW_TEXT_JSON_H
#define BW_TEXT_JSON_H

#include "text/span.h"

/* Writes only what precedes a value, which the caller then adds. */
void bwi_json_key(bwi_string *json, const char *key);

/* `text` is JSON already: "null", or the "[" or "{" that bwi_json_close will end. */
void bwi_json_raw(bwi_string *json, const char *key, const char *text);

static inline void bwi_json_close(bwi_string *json, char bracket)
{
    bwi_string_add_bytes(json, &bracket, 1);
}

/* Any bytes, escaped. The second is for users' text, cut to `most` characters as by bwi_escape. */
void bwi_json_string(bwi_string *json, const char *key, const char *text);
void bwi_json_excerpt(bwi_string *json, const char *key, const bwi_string *text, size_t most);
/* As a string, since it may pass 2^53. */
void bwi_json_integer(bwi_string *json, const char *key, const mpz_t value);
/* As a number: only for what cannot pass 2^53. */
void bwi_json_number(bwi_string *json, const char *key, int64_t value);

static inline void bwi_json_bool(bwi_string *json, const char *key, bool value)
{
    bwi_json_raw(json, key, value ? "true" : "false");
}

/* Ends the object and its line, writes them, and clears the string. */
void bwi_json_print(FILE *stream, bwi_string *json);

#endif
