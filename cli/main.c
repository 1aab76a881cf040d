#include <stdio.h>

int main(void) { return puts("tfprep " TFPREP_VERSION) < 0; }
