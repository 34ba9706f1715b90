// Describes the host's values and calls as facts.
#pragma once

#include "analysis/host/Timeline.h"

namespace cuconst {

class Recorder {
public:
  Recorder(HostMachine &machine, Timeline &timeline)
      : machine(machine), timeline(timeline), facts(machine.hostContext.facts) {}

  Pointer describe(const Value &value, Site site);
  /// One for each thing that the value may be.
  std::vector<Pointer> describeEach(const Value &value, Site site);
  std::vector<StoredPointer> pointersIn(const Value &address, int64_t size, Site site);
  std::vector<Bytes> uninitialisedIn(const Value &address, int64_t size);
  ApiCall spelling(const Call &call, const Api *api) const;

  /// The argument, or a pointer in it, is followed on the device.
  void useOnDevice(const Call &call, const Api *api, const Argument &argument, size_t position,
                   const std::string &receiver);
  void useOnHost(const Call &call, const Api *api, const Value &address, bool isWrite,
                 std::optional<int64_t> size = {});

  /// The device address of a symbol, as the runtime gives it.
  Value deviceAddressOf(const Symbol &symbol, Site site);
  /// The symbol that such an address leads to, or null.
  const Symbol *symbolBehind(const Value &address) const {
    return deviceAddresses.lookup(address.object);
  }
  /// The device that was current when that address was fetched. It leads to that device's copy.
  const Value &deviceBehind(const Value &address) const { return devices.at(address.object); }
  /// Something that we do not follow may write through the device addresses in the value.
  void loseDeviceAddresses(const Value &value);
  /// The symbols whose device addresses can be reached from the value.
  VariableSet symbolsBehind(const Value &value);

  /// A global holds the device address of a symbol, so any function may come to use it.
  bool hasPublishedDeviceAddress = false;

private:
  HostMachine &machine;
  Timeline &timeline;
  HostFacts &facts;
  llvm::DenseMap<ObjectId, const Symbol *> deviceAddresses;
  llvm::DenseMap<ObjectId, Value> devices;
};

} // namespace cuconst
