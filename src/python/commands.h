/* The commands that Python calls, with their results as values. */
#ifndef BW_PYTHON_COMMANDS_H
#define BW_PYTHON_COMMANDS_H

#include "python/channel.h"

/* `words` holds, each ended by a zero byte, the `count` arguments of a command line and then the
 * numbers of any further queries. The input stands for standard input. Both are copied.
 * `is_graph`: the input numbers the vertices of a graph that the user holds under other names. */
BW_API engine_channel *engine_start(const char *words, size_t length, size_t count,
                                    const char *input, size_t input_length, bool is_graph);

#endif
