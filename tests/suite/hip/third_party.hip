// rocThrust, hipCUB and rocPRIM as Debian packages them, against the host's own algorithms.
#include <hipcub/hipcub.hpp>
#include <rocprim/device/device_select.hpp>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "../../programs/host/check.h"

struct Square {
    __host__ __device__ long operator()(int value) const { return long(value) * value; }
};

struct IsOdd {
    __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

static std::vector<int> on_host(const thrust::device_vector<int> &values) {
    thrust::host_vector<int> copy = values;
    return {copy.begin(), copy.end()};
}

// These algorithms are called twice: for the size of their scratch memory, and with it.
template <class Algorithm> static void with_scratch(Algorithm algorithm) {
    size_t bytes = 0;
    CHECK(algorithm(nullptr, bytes));
    thrust::device_vector<char> scratch(bytes);
    CHECK(algorithm(scratch.data().get(), bytes));
}

int main() {
    std::vector<int> values(20000), expected(values.size());
    std::generate(values.begin(), values.end(), [random = std::mt19937(1)]() mutable { return int(random() % 1000); });
    const thrust::device_vector<int> input(values.begin(), values.end());
    thrust::device_vector<int> output(input.size()), count(1), bins(10);

    long squares = std::transform_reduce(values.begin(), values.end(), 0L, std::plus<>(), Square());
    REQUIRE(thrust::transform_reduce(input.begin(), input.end(), Square(), 0L, thrust::plus<long>()) == squares);

    thrust::inclusive_scan(input.begin(), input.end(), output.begin());
    std::inclusive_scan(values.begin(), values.end(), expected.begin());
    REQUIRE(on_host(output) == expected);

    with_scratch([&](void *scratch, size_t &bytes) {
        return rocprim::select(scratch, bytes, input.data().get(), output.data().get(), count.data().get(), input.size(), IsOdd());
    });
    expected.erase(std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd()), expected.end());
    output.resize(count[0]);
    REQUIRE(on_host(output) == expected);

    with_scratch([&](void *scratch, size_t &bytes) {
        return hipcub::DeviceHistogram::HistogramEven(scratch, bytes, input.data().get(), reinterpret_cast<unsigned *>(bins.data().get()),
                                                      11, 0, 1000, int(input.size()));
    });
    expected.assign(10, 0);
    for (int value : values)
        ++expected[value / 100];
    REQUIRE(on_host(bins) == expected);

    output = input;
    thrust::sort(output.begin(), output.end());
    std::sort(values.begin(), values.end());
    REQUIRE(on_host(output) == values);
    puts("all agree");
}
