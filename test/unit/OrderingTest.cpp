#include "analysis/events/Ordering.h"

#include <gtest/gtest.h>

namespace cuconst {
namespace {

constexpr Stream Blocking{{1}};
constexpr Stream OtherBlocking{{2}};
constexpr Stream NonBlocking{{3}, false};

Event workOn(Stream stream, bool blocks = false) { return {event::Work{}, {}, stream, blocks}; }

/// The paths on which the last event does not wait for the first.
Condition unorderedPaths(const EventGraph &graph) {
  Condition found = Never;
  Ordering(graph).forEachUnordered(graph.events.front(), {},
                                   [&](const Event &later, Condition paths) {
                                     if (&later == &graph.events.back())
                                       found = paths;
                                   });
  return found;
}

bool firstFinishesBeforeLast(std::vector<Event> events) {
  return !unorderedPaths({.events = std::move(events)}).isPossible();
}

TEST(Ordering, AStreamOrdersOnlyItsOwnWork) {
  EXPECT_TRUE(firstFinishesBeforeLast({workOn(Blocking), workOn(Blocking)}));
  EXPECT_FALSE(firstFinishesBeforeLast({workOn(Blocking), workOn(OtherBlocking)}));
}

TEST(Ordering, TheDefaultStreamOrdersBlockingStreams) {
  EXPECT_TRUE(firstFinishesBeforeLast({workOn(Blocking), workOn({}), workOn(OtherBlocking)}));
  EXPECT_FALSE(firstFinishesBeforeLast({workOn(NonBlocking), workOn({}, true), workOn(Blocking)}));
}

TEST(Ordering, AnEventCoversWhatCameBeforeItsRecord) {
  const Event record{event::RecordEvent{{9}}, {}, Blocking};
  const Event wait{event::StreamWaitsForEvent{{9}}, {}, NonBlocking};
  EXPECT_TRUE(firstFinishesBeforeLast({workOn(Blocking), record, wait, workOn(NonBlocking)}));
  EXPECT_FALSE(firstFinishesBeforeLast({workOn(Blocking), wait, record, workOn(NonBlocking)}));
}

TEST(Ordering, UnseenCodeLeavesTheOrderUnknown) {
  const EventGraph graph{
      .events = {workOn(Blocking), {event::Unseen{.mayWait = true}}, workOn(NonBlocking)}};
  EXPECT_EQ(graph.certaintyOf(unorderedPaths(graph), graph.events.back()).level,
            Certainty::Unknown);
}

TEST(Ordering, AWaitCountsOnlyOnItsOwnPaths) {
  EventGraph graph{.events = {workOn(Blocking), {event::WaitForDevice{}}, workOn(NonBlocking)}};
  graph.events[1].condition = graph.conditions->newAtom({Atom::Input});
  EXPECT_EQ(unorderedPaths(graph), !graph.events[1].condition);
}

TEST(Ordering, AThreadIsConcurrentUntilItIsJoined) {
  EventGraph graph{.threads = {{}, {.joinedAt = 3}, {}}};
  for (const uint32_t thread : {0, 1, 2, 0, 0})
    graph.events.push_back({.what = event::Work{}, .thread = thread});
  EXPECT_FALSE(graph.areConcurrent(graph.events[0], graph.events[1]));
  EXPECT_TRUE(graph.areConcurrent(graph.events[1], graph.events[2]));
  EXPECT_FALSE(graph.areConcurrent(graph.events[1], graph.events[4]));
  EXPECT_TRUE(graph.areConcurrent(graph.events[2], graph.events[4]));
}

} // namespace
} // namespace cuconst
