#include "analysis/host/Ordering.h"

#include <gtest/gtest.h>

namespace cuconst {
namespace {

constexpr Stream Blocking{1};
constexpr Stream OtherBlocking{2};
constexpr Stream NonBlocking{.id = 3, .isBlocking = false};

Event workOn(Stream stream, bool blocks = false) { return {event::Work{}, {}, stream, blocks}; }

bool firstFinishesBeforeLast(std::vector<Event> events) {
  const Trace trace{.events = std::move(events)};
  return Ordering(trace).finishesBefore(trace.events.front(), trace.events.back());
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
  const Event record{event::RecordEvent{9}, {}, Blocking};
  const Event wait{event::StreamWaitsForEvent{9}, {}, NonBlocking};
  EXPECT_TRUE(firstFinishesBeforeLast({workOn(Blocking), record, wait, workOn(NonBlocking)}));
  EXPECT_FALSE(firstFinishesBeforeLast({workOn(Blocking), wait, record, workOn(NonBlocking)}));
}

TEST(Ordering, UnseenCodeIsNoWaitButIsFound) {
  const Trace trace{.events = {workOn(Blocking),
                               {event::Unseen{.mayWait = true}},
                               workOn(NonBlocking),
                               workOn(Blocking)}};
  const Ordering ordering(trace);
  EXPECT_FALSE(ordering.finishesBefore(trace.events[0], trace.events[2]));
  EXPECT_NE(ordering.unseenBetween(trace.events[0], trace.events[2]), nullptr);
  EXPECT_EQ(ordering.unseenBetween(trace.events[2], trace.events[3]), nullptr);
}

TEST(Ordering, ABranchLeadsOnOnlyIfItIsTakenAgainOrIsTheWayOn) {
  Trace trace{.guards = {{}, {0, 10, true}, {0, 10, false}, {0, 10, true}, {0, 20, true, true}}};
  for (const uint32_t guard : {1, 2, 3, 4, 0})
    trace.events.push_back({.what = event::Work{}, .guard = guard});
  const Ordering ordering(trace);
  EXPECT_FALSE(ordering.leadsTo(trace.events[0], trace.events[1]));
  EXPECT_TRUE(ordering.leadsTo(trace.events[0], trace.events[2]));
  EXPECT_FALSE(ordering.leadsTo(trace.events[0], trace.events[4]));
  EXPECT_TRUE(ordering.leadsTo(trace.events[3], trace.events[4]));
}

TEST(Ordering, AThreadIsConcurrentUntilItIsJoined) {
  Trace trace{.threads = {{}, {.joinedAt = 3}, {}}};
  for (const uint32_t thread : {0, 1, 2, 0, 0})
    trace.events.push_back({.what = event::Work{}, .thread = thread});
  const Ordering ordering(trace);
  EXPECT_FALSE(ordering.areConcurrent(trace.events[0], trace.events[1]));
  EXPECT_TRUE(ordering.areConcurrent(trace.events[1], trace.events[2]));
  EXPECT_FALSE(ordering.areConcurrent(trace.events[1], trace.events[4]));
  EXPECT_TRUE(ordering.areConcurrent(trace.events[2], trace.events[4]));
}

} // namespace
} // namespace cuconst
