// Stands in for Catch2, doctest and Boost.Test, where they are not installed. Each test case
// becomes a method that unseen code may call.
#pragma once
#pragma clang system_header

struct CuconstNoFixture {};
bool cuconstRunsSection();

#define CUCONST_NUMBERED_TEST(fixture, number)                                                     \
  namespace {                                                                                      \
  struct TestCase##number : fixture {                                                              \
    virtual void test();                                                                           \
  };                                                                                               \
  }                                                                                                \
  void TestCase##number::test()
#define CUCONST_TEST(fixture, counter) CUCONST_NUMBERED_TEST(fixture, counter)

#define TEST_CASE_METHOD(fixture, ...) CUCONST_TEST(fixture, __COUNTER__)
#define TEST_CASE(...) TEST_CASE_METHOD(CuconstNoFixture)
#define SCENARIO(...) TEST_CASE()
#define BOOST_AUTO_TEST_CASE(...) TEST_CASE()
#define TEST_CASE_FIXTURE(fixture, ...) TEST_CASE_METHOD(fixture)
#define BOOST_FIXTURE_TEST_CASE(name, fixture, ...) TEST_CASE_METHOD(fixture)
#define BOOST_AUTO_TEST_SUITE(name, ...) namespace name {
#define BOOST_FIXTURE_TEST_SUITE(name, ...) namespace name {
#define BOOST_AUTO_TEST_SUITE_END() }

// A check evaluates its condition, and the test goes on.
#define REQUIRE(...) (void)(__VA_ARGS__)
#define REQUIRE_FALSE(...) REQUIRE(__VA_ARGS__)
#define REQUIRE_NOTHROW(...) REQUIRE(__VA_ARGS__)
#define CHECK(...) REQUIRE(__VA_ARGS__)
#define CHECK_FALSE(...) REQUIRE(__VA_ARGS__)
#define CHECK_NOTHROW(...) REQUIRE(__VA_ARGS__)

// What is meant to fail is no mistake.
#define REQUIRE_THROWS(...) (void)0
#define REQUIRE_THROWS_AS(...) (void)0
#define REQUIRE_THROWS_WITH(...) (void)0
#define CHECK_THROWS(...) (void)0
#define CHECK_THROWS_AS(...) (void)0
#define CHECK_THROWS_WITH(...) (void)0
#define BOOST_REQUIRE_THROW(...) (void)0
#define BOOST_CHECK_THROW(...) (void)0

#define SECTION(...) if (cuconstRunsSection())
#define SUBCASE(...) SECTION()
#define GIVEN(...) SECTION()
#define WHEN(...) SECTION()
#define THEN(...) SECTION()
#define AND_WHEN(...) SECTION()
#define AND_THEN(...) SECTION()
