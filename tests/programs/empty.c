// A program that calls nothing pays for nothing.
//
// run:
// stats: warp_instructions <= 20
// stats: device_atomics <= 0
int main(void) {}
