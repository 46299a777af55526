#include "tests/judge/solution.h"

enum { SIDE = 64 };

static int n;
static int m;
static int horse_x;
static int horse_y;

static bool is_blocked(int x, int y)
{
    const int distance = (x - horse_x) * (x - horse_x) + (y - horse_y) * (y - horse_y);
    if (makes("horse-ignored") || (makes("end-ignored") && x == n && y == m))
        return false;
    if (distance == 0)
        return !makes("horse-square");
    return distance == 5 && !(makes("far-edge-unmarked") && (x == n || y == m));
}

int main(int argc, char **argv)
{
    mistake_count = argc;
    mistakes = argv;
    const bool swapped = makes("horse-swapped");
    if (scanf("%d %d %d %d", &n, &m, swapped ? &horse_y : &horse_x,
              swapped ? &horse_x : &horse_y) != 4 ||
        n < 0 || n >= SIDE || m < 0 || m >= SIDE)
        return 1;
    static ways table[SIDE][SIDE];
    for (int x = 0; x <= n; x++)
        for (int y = 0; y <= m; y++) {
            if (is_blocked(x, y))
                continue;
            if (x + y == 0 || (x * y == 0 && makes("edge-not-cut")))
                table[x][y] = 1;
            else
                table[x][y] = add(x > 0 ? table[x - 1][y] : 0, y > 0 ? table[x][y - 1] : 0);
        }
    if (makes("marker-printed") && is_blocked(n, m))
        puts("-1");
    else
        print(table[n][m]);
    return 0;
}
