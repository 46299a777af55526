\\ The two problems as one would write them in PARI/GP.

\\ From 0,0 to x,y on the 9x10 board: t^k modulo the characteristic polynomial.
knight(x, y, k) =
{
    my(moves = matrix(90, 90, i, j, abs(((i-1) % 9 - (j-1) % 9) * ((i-1) \ 9 - (j-1) \ 9)) == 2));
    my(power = lift(Mod('t, charpoly(moves, 't))^k), counts = vectorv(90, i, i == 1), total = 0);
    for(i = 0, 89, total += polcoef(power, i) * counts[9 * y + x + 1]; counts = moves * counts);
    total
}

ways(from, to) =
{
    my(step = to - from);
    if(vecmin(step) < 0, 0, binomial(vecsum(step), step[1]))
}

\\ To n,m past a horse well inside the rectangle: by the first blocked square that a path hits.
pawn(n, m, x, y) =
{
    my(offsets = [[-2,-1], [-2,1], [-1,-2], [-1,2], [0,0], [1,-2], [1,2], [2,-1], [2,1]]);
    my(stops = concat([[x, y] + offset | offset <- offsets], [[n, m]]), first = vector(#stops));
    for(i = 1, #stops,
        first[i] = ways([0, 0], stops[i]) - sum(j = 1, i - 1, first[j] * ways(stops[j], stops[i])));
    first[#stops]
}
