\\ The term a(k) of c[1](n) a(n) + ... + c[r+1](n) a(n-r) = 0, from r initial terms, by binary
\\ splitting. Each chunk is about as long as the terms, and is divided out before the next.
term(c, initial, k) =
{
  my(r = #c - 1, v = Colrev(initial), from = r);
  my(step = matrix(r, r, i, j, if (i == 1, -c[j + 1], (i == j + 1) * c[1])));
  my(bits = exponent(subst(step, 'n, k)) + 1);
  while (from <= k,
    my(to = min(k, from + exponent(v) \ bits + 16));
    my(chunk = vecprod(vector(to - from + 1, i, subst(step, 'n, to + 1 - i))));
    v = chunk * v \ vecprod(vector(to - from + 1, i, subst(c[1], 'n, to + 1 - i)));
    from = to + 1);
  v[1];
}

motzkin(k) = term([n + 2, -2*n - 1, 3 - 3*n], [1, 1], k);
rook(k) = term(subst([n, 6 - 10*n, 9*n - 18], n, n + 1), [2, 14], k - 1);

\\ From what `recurrence --format json` prints: polynomials from their constant terms up.
fitted(coefficients, initial, k) = term([Polrev(eval(c), 'n) | c <- coefficients], eval(initial), k);
