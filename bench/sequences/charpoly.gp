\\ The factors of the characteristic polynomial of the knight's matrix on the 9x10 board.
A = matrix(90, 90, i, j, abs(((i - 1) \ 9 - (j - 1) \ 9) * ((i - 1) % 9 - (j - 1) % 9)) == 2);
print("factorback(", factor(charpoly(A)), ")");
