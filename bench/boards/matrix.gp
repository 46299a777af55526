\\ Knight's walks of 10^4 moves from 0,0 to 7,7 on the 9x10 board, by a matrix power.
leap(i, j) = abs((i % 9 - j % 9) * (i \ 9 - j \ 9)) == 2;
print((matrix(90, 90, i, j, leap(i - 1, j - 1))^(10^4))[1, 7 * 9 + 7 + 1]);
