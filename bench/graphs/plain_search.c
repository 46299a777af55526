/* plain_search VERTICES EDGES FROM TO: reads so many undirected edges between numbered vertices,
 * and prints the length and the number of the shortest walks, modulo 10^9+7. It checks nothing. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { PRIME = 1000000007 };

static uint32_t read_number(void)
{
    uint32_t number = 0;
    for (int c = getchar_unlocked(); c >= '0'; c = getchar_unlocked())
        number = 10 * number + (uint32_t)(c - '0');
    return number;
}

int main(int count, char **arguments)
{
    if (count != 5)
        return 2;
    const size_t vertices = strtoul(arguments[1], NULL, 10);
    const size_t halves = 2 * strtoul(arguments[2], NULL, 10);
    const size_t from = strtoul(arguments[3], NULL, 10), to = strtoul(arguments[4], NULL, 10);
    uint32_t *ends = calloc(2 * halves + 4 * vertices + 1, sizeof *ends);
    if (ends == NULL)
        return 1;
    uint32_t *neighbours = ends + halves, *first = neighbours + halves;
    uint32_t *layer = first + vertices + 1, *walks = layer + vertices, *queue = walks + vertices;

    for (size_t i = 0; i < halves; i++)
        ends[i] = read_number();
    for (size_t i = 0; i < halves; i++)
        first[ends[i]]++;
    for (size_t v = 0; v < vertices; v++)
        first[v + 1] += first[v];
    for (size_t i = 0; i < halves; i++)
        neighbours[--first[ends[i]]] = ends[i ^ 1];

    queue[0] = (uint32_t)from;
    layer[from] = walks[from] = 1;
    for (size_t head = 0, tail = 1; head < tail && queue[head] != to; head++) {
        const uint32_t v = queue[head];
        for (uint32_t i = first[v]; i < first[v + 1]; i++) {
            const uint32_t next = neighbours[i];
            if (layer[next] == 0) {
                layer[next] = layer[v] + 1;
                queue[tail++] = next;
            }
            if (layer[next] == layer[v] + 1)
                walks[next] = (walks[next] + walks[v]) % PRIME;
        }
    }
    printf("%u %u\n", layer[to] - 1, walks[to]);
    free(ends);
    return 0;
}
