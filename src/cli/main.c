#include <stdio.h>

#include "boardwalk.h"

int main(void)
{
    return printf("boardwalk %s\n", bw_version()) < 0;
}
