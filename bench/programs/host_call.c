// Makes one host call over and over. Arguments: the id, the bytes in each lane's buffer, and how many times.
//
// build: -O2
#include <gpuc.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    long buffer[128] = {0};
    int id = atoi(argv[1]), size = atoi(argv[2]), calls = atoi(argv[3]), failed = 0;
    for (int call = 0; call < calls; ++call)
        failed |= gpuc_host_call(id, buffer, size) <= 0;
    return failed;
}
