// The rest of the library, by the names that nvcc can call.
#include <cassert>
#include <cerrno>

__global__ void __launch_bounds__(1024) use(double x, bool holds) {
    char *text = static_cast<char *>(malloc(64));
    int length = gpuc_snprintf(text, 64, "%c %.15f %hd %.1f", 'x', gpuc_sin(x), short(-2), 0.5f), number;
    double sine;
    gpuc_sscanf(text, "x %lf %d", &sine, &number);
    printf("%s: %d %zu %.3f %d\n", text, length, gpuc_strlen(text), sine, number);
    gpuc_free(text);
    printf("%d arguments\n", printf("%*d%%\n", 3, 7));
    FILE *file = gpuc_fopen("written", "w");
    gpuc_fprintf(file, "%.4f\n", cr_expf(1));
    gpuc_fclose(file);
    gpuc_printf("%d\n", !gpuc_fopen("missing", "r") && gpuc_errno == ENOENT);
    assert(holds);
}

int main(int argc, char **) {
    use<<<1, 1>>>(1e22, argc == 1);
    return cudaDeviceSynchronize() != cudaSuccess;
}
