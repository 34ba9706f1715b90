#include "analysis/machine/Memory.h"

#include <gtest/gtest.h>

namespace cuconst {
namespace {

Cell word(int64_t offset, int64_t value) { return {offset, 4, Number::constant(value)}; }

std::optional<int64_t> integerAt(const Contents &contents, int64_t offset, int64_t size = 4) {
  const std::optional<Value> found = contents.read(offset, size);
  return found ? found->integer() : std::nullopt;
}

TEST(Contents, UnwrittenBytesHaveNoValue) {
  const Contents contents(word(4, 7));
  EXPECT_EQ(integerAt(contents, 4), 7);
  EXPECT_FALSE(contents.read(0, 4));
}

TEST(Contents, APartOfZerosIsZero) {
  Contents contents({0, 16, Number::constant(0), true});
  contents.write(word(4, 7));
  EXPECT_EQ(integerAt(contents, 0), 0);
  EXPECT_EQ(integerAt(contents, 4), 7);
  EXPECT_EQ(integerAt(contents, 8, 8), 0);
}

TEST(Contents, AValueThatIsPartlyOverwrittenIsUnknown) {
  Contents contents({0, 8, Number::constant(5)});
  contents.write(word(4, 7));
  EXPECT_TRUE(contents.read(0, 4));
  EXPECT_FALSE(integerAt(contents, 0));
}

TEST(Contents, ALargeTableStaysSmall) {
  Contents contents;
  for (int64_t index = 0; index < 10'000; ++index)
    contents.write(word(4 * index, index + 1));
  EXPECT_LE(contents.cells().size(), MaxCells);
  EXPECT_TRUE(contents.read(0, 4));
}

TEST(Memory, ACopyDoesNotSeeLaterWrites) {
  Memory memory;
  memory.edit(5).write(word(0, 1));
  const Memory copy = memory;
  memory.edit(5).write(word(0, 2));
  memory.edit(900).write(word(0, 3));
  EXPECT_EQ(integerAt(*copy.find(5), 0), 1);
  EXPECT_EQ(copy.find(900), nullptr);
}

TEST(Memory, AMergeVisitsOnlyWhatDiffers) {
  Memory left;
  for (ObjectId object = 1; object < 1000; ++object)
    left.edit(object).write(word(0, object));
  Memory right = left;
  right.edit(77).write(word(0, 0));
  right.erase(500);
  std::vector<ObjectId> visited;
  Memory::merge(left, right, [&](ObjectId object, const Contents *first, const Contents *) {
    visited.push_back(object);
    return *first;
  });
  EXPECT_EQ(visited, (std::vector<ObjectId>{77, 500}));
}

} // namespace
} // namespace cuconst
