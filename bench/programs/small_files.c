// Writes two numbers to a file and reads them back: the least that needs the formatter and the scanner.
//
// build: -O2
#include <stdio.h>

int main(int argc, char **argv) {
  (void)argv;
  FILE *file = fopen("x.txt", "w");
  fprintf(file, "%d %g\n", argc, 1.5);
  fclose(file);
  int count;
  double value;
  fscanf(fopen("x.txt", "r"), "%d %lf", &count, &value);
  printf("%d %f\n", count, value);
}
