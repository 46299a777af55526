#include "tests/judge/solution.h"

enum { SIDE = 10 };

static const int LEAPS[8][2] = {{1, 2},  {2, 1},  {-1, 2},  {-2, 1},
                                {1, -2}, {2, -1}, {-1, -2}, {-2, -1}};
static int width = 9;
static int height = 10;

static bool on_board(int x, int y)
{
    return x >= 0 && x < width && y >= 0 && y < height;
}

static ways search(int x, int y, int end_x, int end_y, int k)
{
    static bool visited[SIDE][SIDE];
    if (!on_board(x, y) || visited[x][y])
        return 0;
    if (k == 0)
        return x == end_x && y == end_y;
    ways count = 0;
    visited[x][y] = true;
    for (int i = 0; i < 8; i++)
        count += search(x + LEAPS[i][0], y + LEAPS[i][1], end_x, end_y, k - 1);
    visited[x][y] = false;
    return count;
}

static ways step(int end_x, int end_y, int k)
{
    ways now[SIDE][SIDE] = {{1}};
    for (; k > 0; k--) {
        ways next[SIDE][SIDE] = {{0}};
        for (int x = 0; x < width; x++)
            for (int y = 0; y < height; y++)
                for (int i = 0; i < 8; i++)
                    if (on_board(x + LEAPS[i][0], y + LEAPS[i][1]))
                        next[x][y] = add(next[x][y], now[x + LEAPS[i][0]][y + LEAPS[i][1]]);
        memcpy(now, next, sizeof now);
    }
    return on_board(end_x, end_y) ? now[end_x][end_y] : 0;
}

int main(int argc, char **argv)
{
    mistake_count = argc;
    mistakes = argv;
    if (makes("board-swapped"))
        width = 10, height = 9;
    if (makes("board-size"))
        width = height = 9;
    const int origin = makes("one-based");
    int queries = 1;
    int x = 0;
    int y = 0;
    int k = 0;
    if (makes("count-line") && scanf("%d", &queries) != 1)
        return 1;
    for (; queries > 0 && scanf("%d %d %d", &x, &y, &k) == 3; queries--) {
        if (makes("no-revisit"))
            print(search(0, 0, x, y, k));
        else
            print(k == 0 && makes("zero-moves") ? 0 : step(x - origin, y - origin, k));
    }
    return 0;
}
