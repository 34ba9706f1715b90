#include "analysis/ir/SortUnique.h"

#include <gtest/gtest.h>

TEST(SortUnique, DropsRepeatsThatAreApart) {
  std::vector<int> list{3, 1, 3, 2, 1};
  cuconst::sortUnique(list);
  EXPECT_EQ(list, (std::vector<int>{1, 2, 3}));
}
