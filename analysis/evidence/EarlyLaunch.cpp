#include "analysis/evidence/EarlyLaunch.h"

namespace cuconst {

static Routine kernelOf(const Event &launch) { return launch.as<event::Launch>()->kernel; }

bool EarlyLaunch::surelyReads() const {
  return llvm::any_of(evidence.device.sureReads, [&](const SureRead &read) {
    return read.symbol == &symbol && read.kernel.function == kernelOf(launch).function;
  });
}

bool EarlyLaunch::isNamedLikeWarmUp() const {
  std::vector<llvm::StringRef> names{kernelOf(launch)->name};
  for (uint32_t context = launch.context; context; context = trace.contexts[context].parent)
    if (const Function *caller = trace.contexts[context].callee)
      llvm::append_values(names, caller->name, caller->scope);
  return llvm::any_of(names, [](llvm::StringRef name) {
    return name.contains_insensitive("warm") || name.contains_insensitive("dummy");
  });
}

bool EarlyLaunch::isRepeated() const {
  return llvm::any_of(trace.eventsFrom(launch).drop_front(),
                      [&](const Event &event) { return event.site == launch.site; });
}

/// By another kernel, or by code behind an #if.
bool EarlyLaunch::mayBeLaunchedUnseen() const {
  const Program &program = evidence.program;
  const Routine kernel = program.graph.resolve(kernelOf(launch));
  return program.isNamedWhereInactive(wordOf(kernel->name)) ||
         llvm::any_of(program.graph.predecessors(*kernel.function),
                      [](Routine caller) { return caller->side != Side::Host; });
}

bool EarlyLaunch::onlyEverGetsZeros(const Event &upload) const {
  if (trace.kind != Trace::Main || !surelyReads() || isNamedLikeWarmUp() || isRepeated() ||
      mayBeLaunchedUnseen())
    return false;
  const Location kernel = kernelOf(launch).site().location();
  const auto mayRedeem = [&](const Event &event) {
    if (const auto *other = event.as<event::Upload>())
      return other->symbol == &symbol && &event != &upload;
    // The instances of a template count as one kernel.
    return evidence.mayRead(event, symbol) &&
           (event.is<event::Unseen>() || kernelOf(event).site().location() == kernel);
  };
  return llvm::none_of(evidence.host.traces, [&](const Trace &run) {
    return llvm::any_of(&run == &trace ? trace.eventsFrom(upload) : llvm::ArrayRef(run.events),
                        mayRedeem);
  });
}

EarlyLaunch::Others EarlyLaunch::otherReaders() const {
  Others found = Others::None;
  for (const Trace &run : evidence.host.traces)
    for (const Event &event : run.events) {
      if (!evidence.mayRead(event, symbol) || (&run == &trace && event.is<event::Launch>()))
        continue;
      const auto *unseen = event.as<event::Unseen>();
      const bool wasTooLong = unseen && evidence.host.doubts[unseen->doubt].kind == Gap::Budget;
      if (&run == &trace ? !wasTooLong : run.kind != Trace::Alone)
        return Others::Some;
      found = Others::Unfollowed;
    }
  return found;
}

} // namespace cuconst
