#include "analysis/evidence/Check.h"
#include "analysis/evidence/LaggingCopies.h"

namespace cuconst {
namespace {

/// The last upload of a symbol, and what has happened to its source since.
struct Mirror {
  const Event *upload = nullptr;
  bool wasRead = false;
  std::vector<const Event *> writes;
};

struct Suspect {
  const Event *upload = nullptr;
  const Event *write = nullptr;
  const Event *launch = nullptr;
  /// A kernel had read the upload before the change.
  bool wasRead = false;
};

/// Follows each uploaded buffer through one trace.
class StaleCheck {
public:
  StaleCheck(const Evidence &evidence, const Trace &trace, const Ordering &ordering, Findings &out)
      : evidence(evidence), trace(trace), ordering(ordering), out(out) {}

  void run() {
    for (const Event &event : trace.events) {
      if (const auto *made = event.as<event::Upload>())
        upload(event, *made);
      else if (const auto *use = event.as<event::OtherUse>())
        staging.insert(use->object);
      else if (const auto *change = event.as<event::HostWrite>())
        write(event, *change);
      else if (const auto *unseen = event.as<event::Unseen>())
        for (const unsigned index : unseen->sets)
          refresh(&evidence.program.variables[index]);
      else if (const auto *started = event.as<event::Launch>())
        for (const SymbolRead &read : evidence.device.readsOf(started->kernel))
          launch(event, *read.symbol);
    }
    for (const Suspect &suspect : suspects)
      judge(suspect);
  }

private:
  /// A change that an upload follows anywhere is the program's way of preparing that upload.
  void refresh(const Symbol *symbol) {
    const auto mirror = mirrors.find(symbol);
    if (mirror == mirrors.end())
      return;
    for (const Event *write : mirror->second.writes)
      refreshed.emplace(symbol, write->site);
    mirrors.erase(mirror);
  }

  void upload(const Event &event, const event::Upload &made) {
    refresh(made.symbol);
    if (!made.source)
      return;
    std::vector<const Event *> &earlier = bySource[made.source];
    const auto isOtherUse = [&](const Event *other) {
      return other->upload().symbol != made.symbol &&
             other->upload().sourceBytes.overlaps(made.sourceBytes);
    };
    const auto isTwin = [&](const Event *other) {
      return made.symbol && other->upload().symbol &&
             other->upload().symbol->name() == made.symbol->name();
    };
    if (llvm::any_of(earlier,
                     [&](const Event *other) { return isOtherUse(other) && !isTwin(other); }))
      staging.insert(made.source);
    llvm::erase_if(earlier,
                   [&](const Event *other) { return other->upload().symbol == made.symbol; });
    earlier.push_back(&event);
    const bool isDone = event.blocks || !made.sourceIsPinned;
    if (made.symbol && made.sourceIsMaster && isDone)
      mirrors[made.symbol] = {&event};
  }

  void write(const Event &event, const event::HostWrite &change) {
    ++repeats[{event.site, change.bytes.offset}];
    for (const Event *upload : bySource[change.object]) {
      const auto mirror = mirrors.find(upload->upload().symbol);
      if (mirror == mirrors.end() || mirror->second.upload != upload ||
          !upload->upload().sourceBytes.overlaps(change.bytes))
        continue;
      if (change.restores)
        llvm::erase_if(mirror->second.writes, [&](const Event *earlier) {
          return earlier->as<event::HostWrite>()->bytes == change.bytes &&
                 ordering.leadsTo(event, *earlier);
        });
      else
        mirror->second.writes.push_back(&event);
    }
  }

  /// Whether the kernel reads what has changed. Of a table, it is taken to read any element
  /// that it does not replace in its own copy.
  bool reads(const Event &launch, const event::Upload &upload,
             const event::HostWrite &change) const {
    if (change.doubt)
      return true;
    const Bytes changed = upload.targetOf(change.bytes);
    if (!changed.offset)
      return upload.symbol->type().members.empty();
    if (changed.size && evidence.device.discards(launch.as<event::Launch>()->kernel, *upload.symbol,
                                                 *changed.offset, *changed.offset + *changed.size))
      return false;
    if (upload.symbol->type().members.empty())
      return true;
    return llvm::any_of(evidence.device.sureReads, [&](const SureRead &read) {
      return read.symbol == upload.symbol &&
             read.kernel.function == launch.as<event::Launch>()->kernel.function &&
             changed.overlaps({read.begin, read.end - read.begin});
    });
  }

  void launch(const Event &event, const Symbol &symbol) {
    const auto found = mirrors.find(&symbol);
    if (found == mirrors.end() || !found->second.upload)
      return;
    Mirror &mirror = found->second;
    for (const Event *write : mirror.writes)
      out.want(ordering.doubtOnWay(*write, event));
    for (const Event *write : mirror.writes)
      if (tried.emplace(write->site, event.site, &symbol).second &&
          ordering.leadsTo(*write, event) &&
          reads(event, mirror.upload->upload(), *write->as<event::HostWrite>()))
        suspects.push_back({mirror.upload, write, &event, mirror.wasRead});
    mirror.wasRead |= mirror.writes.empty();
    // One write from each place is enough to remember.
    std::set<Site> places;
    llvm::erase_if(mirror.writes,
                   [&](const Event *write) { return !places.insert(write->site).second; });
  }

  /// One method of an object has uploaded a member, and another gives it a new value.
  bool isSetByOtherMethod(const Suspect &suspect) const {
    const uint32_t uploader = trace.contexts[suspect.upload->context].owner;
    return suspect.upload->upload().sourceIsMember &&
           suspect.write->as<event::HostWrite>()->setsValue &&
           trace.commonContext(*suspect.upload, *suspect.write) < uploader;
  }

  /// The field, or the whole table, was still blank when it was uploaded.
  static bool isFilledLate(const event::Upload &upload, const event::HostWrite &change) {
    const Type &type = upload.symbol->type();
    const bool isStructure = !type.isArray && !type.members.empty();
    return upload.data.isBlankAt(isStructure ? change.bytes.movedBy(-*upload.sourceBytes.offset)
                                             : Bytes{0, Unbounded});
  }

  void judge(const Suspect &suspect) {
    const event::Upload &upload = suspect.upload->upload();
    const Symbol &symbol = *upload.symbol;
    const auto &change = *suspect.write->as<event::HostWrite>();
    // A buffer that is changed once, before any launch, may just have been put to another use.
    const bool isKeptUpToDate = upload.data.isGlobal || suspect.wasRead ||
                                repeats[{suspect.write->site, change.bytes.offset}] > 1 ||
                                isSetByOtherMethod(suspect) || isFilledLate(upload, change);
    if (staging.contains(upload.source) || refreshed.contains({&symbol, suspect.write->site}) ||
        !isKeptUpToDate || evidence.host.useOf(symbol).addressIsLost ||
        evidence.otherUploader(symbol, trace))
      return;
    out.want(change.doubt);
    if (change.doubt || !out.seesAllHostUsesOf(symbol))
      return;
    const Site place =
        trace.siteIn(trace.commonContext(*suspect.write, *suspect.launch), *suspect.write);
    Finding &finding = out.about(symbol, place.location(),
                                 text("this changes the data that '{0}' was uploaded from, but the "
                                      "next kernel still reads the old values; upload it again",
                                      symbol.name()));
    if (place != suspect.write->site)
      finding.note(suspect.write->site.location(), "changed here");
    finding.note(suspect.upload->site.location(), "last uploaded here")
        .note(suspect.launch->site.location(), "read by this launch")
        .warning();
  }

  const Evidence &evidence;
  const Trace &trace;
  const Ordering &ordering;
  Findings &out;
  std::map<const Symbol *, Mirror> mirrors;
  /// For each buffer, the last upload from it to each symbol.
  std::map<ObjectId, std::vector<const Event *>> bySource;
  /// The buffers that serve more than one purpose.
  std::set<ObjectId> staging;
  std::set<std::pair<const Symbol *, Site>> refreshed;
  std::map<std::pair<Site, std::optional<int64_t>>, unsigned> repeats;
  std::set<std::tuple<Site, Site, const Symbol *>> tried;
  std::vector<Suspect> suspects;
};

} // namespace

/// Two units' copies held the same data, and only one has been given the new data.
static void checkCopies(const LaggingCopy &lag, Findings &out) {
  const event::Upload &older = lag.older->upload();
  const event::Upload &update = lag.update->upload();
  const bool wereEqual = lag.replaced && lag.replaced->upload().data.print == older.data.print;
  if (wereEqual && update.symbol->isNamedOnDevice && update.data.surelyDiffersFrom(older.data))
    out.about(*older.symbol, lag.update->site.location(),
              text("this updates only the copy of '{0}' in {1}, so kernels in {2} keep the old "
                   "value; {3}",
                   older.symbol->name(), shortName(update.symbol->unit->build.file),
                   shortName(older.symbol->unit->build.file), fixesForCopies(*older.symbol)))
        .note(lag.older->site.location(), "the other copy was last filled here")
        .note(lag.read.location(), "and is read here")
        .warning();
}

static void run(const Evidence &evidence, Findings &out) {
  for (const auto &[trace, ordering] : evidence.traces()) {
    StaleCheck(evidence, trace, ordering, out).run();
    for (const LaggingCopy &lag : findLaggingCopies(evidence, trace, ordering))
      checkCopies(lag, out);
  }
}

extern const Check StaleUpload{
    "stale-upload",
    "a launch after the host's data, or another unit's copy, has changed and this copy has not",
    R"(
An upload is a copy, not a link. When the host later changes the array or structure that it came
from, kernels go on reading the old values until it is uploaded again. The same holds for each
file's own copy of a symbol from a header.
)",
    R"(
- A staging buffer that is filled again for another symbol or copy.
- A change that prepares the next upload, and a change of a field that the kernel does not read.
- A field that is changed and put back before the next launch.
- A local number that is used for something else after its upload, and a local buffer that is filled anew before any launch.
- A change under a condition, and a member that is cleared after its upload.
)",
    run};

} // namespace cuconst
