// Code that a missing library's macros hold is read, or else has a gap.
// RUN: %verify %s
//--- gain.h
static __constant__ float gains[4];
static __global__ void use(float *o) { *o = gains[3]; }
static void upload(const float *from) { cudaMemcpyToSymbol(gains, from, sizeof gains); }
//--- catch/tests.cu
#include <catch2/catch_test_macros.hpp>
#include "../gain.h"
struct Tables { float full[4] = {}, half[2] = {}; };
TEST_CASE("whole", "[gpu]") { Tables tables; upload(tables.full); use<<<1, 1>>>(nullptr); }
TEST_CASE("too short") { Tables tables; REQUIRE_THROWS(upload(tables.half)); }
TEST_CASE_METHOD(Tables, "reset") {
  upload(full);
  SECTION("after a reset") {
    REQUIRE(cudaDeviceReset() == cudaSuccess); // finds upload-order
    use<<<1, 1>>>(nullptr);
  }
}
//--- boost/tests.cu
#include <boost/test/unit_test.hpp>
__constant__ float gains[4];
BOOST_AUTO_TEST_SUITE(uploads)
BOOST_AUTO_TEST_CASE(half) { float two[2] = {}; cudaMemcpyToSymbol(gains, two, 16); } // finds copy-size
BOOST_AUTO_TEST_SUITE_END()
//--- binding/module.cu
// partial
#include <no_such_binder.h>
#include "../gain.h"
void bind() {
  binder.define("go", [] { float two[2] = {}; upload(two); } binder.end); // gap parse-error
}
//--- named-only/module.cu
// partial
#include <no_such_binder.h>
__constant__ float level;
void setLevel(const float *from) { cudaMemcpyToSymbol(level, from, sizeof level); }
void bind() { binder.define("set", &setLevel binder.end); }
//--- untyped/kernel.cu
// partial
#include <no_such_types.h>
__constant__ octet masks[] = {1, 2}; // gap parse-error
__global__ void test(int *o) { *o = (masks[40] & *o); }
