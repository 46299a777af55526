#include "app/io/json.h"

#include <inttypes.h>
#include <string.h>

#include "app/io/output.h"
#include "text/escape.h"

static void open_bracket(cli_json *json, const char *key, char bracket)
{
    cli_json_key(json, key);
    (void)fputc(bracket, json->stream);
    json->needs_comma = false;
}

static void close_bracket(cli_json *json, char bracket)
{
    (void)fputc(bracket, json->stream);
    json->needs_comma = true;
}

cli_json cli_json_begin(FILE *stream)
{
    cli_json json = {.stream = stream};
    open_bracket(&json, NULL, '{');
    return json;
}

void cli_json_end(cli_json *json)
{
    close_bracket(json, '}');
    (void)fputc('\n', json->stream);
}

void cli_json_begin_object(cli_json *json, const char *key)
{
    open_bracket(json, key, '{');
}

void cli_json_end_object(cli_json *json)
{
    close_bracket(json, '}');
}

void cli_json_begin_array(cli_json *json, const char *key)
{
    open_bracket(json, key, '[');
}

void cli_json_end_array(cli_json *json)
{
    close_bracket(json, ']');
}

void cli_json_string(cli_json *json, const char *key, const char *text)
{
    cli_json_excerpt(json, key, text, strlen(text), SIZE_MAX);
}

void cli_json_excerpt(cli_json *json, const char *key, const char *text, size_t length, size_t most)
{
    cli_json_key(json, key);
    (void)bwi_escape(cli_stream_sink, json->stream, BWI_FOR_JSON, text, length, most);
}

void cli_json_integer(cli_json *json, const char *key, const mpz_t value)
{
    cli_json_key(json, key);
    (void)gmp_fprintf(json->stream, "\"%Zd\"", value);
}

void cli_json_number(cli_json *json, const char *key, int64_t value)
{
    cli_json_key(json, key);
    (void)fprintf(json->stream, "%" PRId64, value);
}

void cli_json_bool(cli_json *json, const char *key, bool value)
{
    cli_json_key(json, key);
    (void)fputs(value ? "true" : "false", json->stream);
}

void cli_json_key(cli_json *json, const char *key)
{
    if (json->needs_comma)
        (void)fputc(',', json->stream);
    json->needs_comma = true;
    if (key != NULL)
        (void)fprintf(json->stream, "\"%s\":", key);
}
