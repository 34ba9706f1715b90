#include "tool/lsp/Server.h"

#include "tool/cache/Packing.h"
#include "tool/configuration/Configuration.h"
#include "tool/files/Built.h"
#include "tool/lsp/Answers.h"
#include "tool/lsp/Inbox.h"
#include "tool/lsp/Params.h"
#include "tool/lsp/Publisher.h"
#include "tool/lsp/Task.h"
#include "tool/lsp/Watch.h"

#include "llvm/Support/FileSystem.h"

#include <poll.h>
#include <unistd.h>

namespace cuconst {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;
using Reply = lsp::Callback<Value>;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds WatchInterval{500};

enum class MessageType : uint8_t { Warning = 2, Info = 3 };

llvm::Error refusal(lsp::ErrorCode code, std::string message) {
  return llvm::make_error<lsp::LSPError>(std::move(message), code);
}

class Server {
public:
  explicit Server(SettingsReader readSettings)
      : readSettings(std::move(readSettings)),
        transport(std::make_unique<Inbox>(
                      [this] { workUntilInput(); },
                      [this](llvm::Error error) { transport.reply(nullptr, std::move(error)); }),
                  llvm::outs()) {
    handler.method("initialize", this, &Server::onInitialize);
    handler.method("shutdown", this, &Server::onShutdown);
    handler.method("textDocument/hover", this, &Server::onHover);
    handler.method("textDocument/codeAction", this, &Server::onCodeAction);
    handler.notification("textDocument/didOpen", this, &Server::onOpen);
    handler.notification("textDocument/didChange", this, &Server::onChange);
    handler.notification("textDocument/didClose", this, &Server::onClose);
    for (const llvm::StringLiteral method : ReasonsToLookAgain)
      handler.notification(method, this, &Server::onOtherChange);
  }

  bool run() {
    llvm::consumeError(transport.run(handler));
    return phase == Phase::ShutDown;
  }

private:
  enum class Phase : uint8_t { New, Serving, ShutDown };
  static constexpr llvm::StringLiteral ReasonsToLookAgain[] = {
      "initialized", "textDocument/didSave", "workspace/didChangeWatchedFiles",
      "workspace/didChangeConfiguration"};

  /// A request for code actions, which waits for the analysis and for the trial of the fixes.
  struct ActionRequest {
    Path file;
    lsp::Range range;
    Reply reply;
  };

  void onInitialize(const InitializeParams &params, Reply reply) {
    if (phase != Phase::New)
      return reply(refusal(lsp::ErrorCode::InvalidRequest, "the server is already initialized"));
    hasRoot = params.root.has_value();
    if (params.root)
      if (const std::error_code error = llvm::sys::fs::set_current_path(params.root->file()))
        return reply(refusal(
            lsp::ErrorCode::InvalidParams,
            text("cannot enter {0}: {1}", printable(params.root->file()), error.message())));
    phase = Phase::Serving;
    watchUsualPlaces();
    const Object sync{{"openClose", true},
                      {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
                      {"save", true}};
    reply(Object{{"serverInfo", Object{{"name", "cuconst-lint"}, {"version", CUCONST_VERSION}}},
                 {"capabilities", Object{{"textDocumentSync", Object(sync)},
                                         {"hoverProvider", true},
                                         {"codeActionProvider", true}}}});
  }

  void onShutdown(const lsp::NoParams &, Reply reply) {
    phase = Phase::ShutDown;
    task.cancel();
    dropRequest(lsp::ErrorCode::RequestCancelled);
    reply(nullptr);
  }

  llvm::Error checkPhase() const {
    if (phase == Phase::Serving)
      return llvm::Error::success();
    return phase == Phase::New
               ? refusal(lsp::ErrorCode::ServerNotInitialized, "send initialize first")
               : refusal(lsp::ErrorCode::InvalidRequest, "the server is shut down");
  }

  void onOpen(const lsp::DidOpenTextDocumentParams &params) {
    const lsp::TextDocumentItem &item = params.textDocument;
    documents.open[Documents::pathOf(item.uri)] = {item.uri, item.version, item.text};
    outdate();
  }

  void onChange(const lsp::DidChangeTextDocumentParams &params) {
    const auto found = documents.open.find(Documents::pathOf(params.textDocument.uri));
    if (found == documents.open.end() || params.contentChanges.empty())
      return;
    if (params.contentChanges.back().range)
      return lsp::Logger::error("ignoring a change to a range; this server asked for whole texts");
    found->second.version = params.textDocument.version;
    found->second.text = params.contentChanges.back().text;
    dropRequest(lsp::ErrorCode::ContentModified);
    outdate();
  }

  void onClose(const lsp::DidCloseTextDocumentParams &params) {
    documents.open.erase(Documents::pathOf(params.textDocument.uri));
    outdate();
  }

  void onOtherChange(const lsp::NoParams &) { outdate(); }

  /// An editor shows the hovers of all its servers together, so this one never keeps it waiting.
  void onHover(const lsp::TextDocumentPositionParams &params, Reply reply) {
    if (llvm::Error error = checkPhase())
      return reply(std::move(error));
    reply(hoverAt({snapshot, documents}, Documents::pathOf(params.textDocument.uri),
                  params.position));
  }

  /// For the same reason, this waits only in a file in which we have had something to say.
  void onCodeAction(const ActionParams &params, Reply reply) {
    if (llvm::Error error = checkPhase())
      return reply(std::move(error));
    const Path file = Documents::pathOf(params.document.uri);
    const auto isHere = [&](const auto &each) { return each.where.file == file; };
    if (llvm::none_of(snapshot.findings, isHere) && llvm::none_of(snapshot.gaps, isHere))
      return reply(Array());
    dropRequest(lsp::ErrorCode::RequestCancelled);
    request = {file, params.range, std::move(reply)};
  }

  void dropRequest(lsp::ErrorCode code) {
    if (std::optional<ActionRequest> dropped = std::exchange(request, std::nullopt))
      dropped->reply(refusal(code, "a later message has outdated this request"));
  }

  void outdate() {
    task.cancel();
    isOutdated = true;
  }

  /// Messages that are already there come first, so a burst of edits starts one analysis.
  void workUntilInput() {
    for (;;) {
      const bool hasWork = phase == Phase::Serving && !task.isRunning() && (isOutdated || request);
      std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN, 0}, {task.descriptor(), POLLIN, 0}}};
      poll(sources.data(), sources.size(), hasWork ? 0 : WatchInterval.count());
      if (sources[0].revents)
        return;
      if (sources[1].revents)
        task.receive();
      else if (hasWork && isOutdated)
        startAnalysis();
      else if (hasWork)
        advanceRequest();
      if (Clock::now() >= nextLook)
        lookAtDisk();
    }
  }

  /// These are watched even while an error keeps the analysis from naming them.
  void watchUsualPlaces() {
    for (const char *database : {"compile_commands.json", "build/compile_commands.json"})
      watch.add(joinPath(currentFolder(), database));
    for (std::string folder = currentFolder(); folder != "/"; folder = folderOf(folder))
      watch.add(joinPath(folder, ConfigurationName));
  }

  void lookAtDisk() {
    const Clock::time_point start = Clock::now();
    if (watch.hasChanged())
      outdate();
    // A large project is looked at less often, so that watching takes at most 2% of a core.
    nextLook = start + std::max<Clock::duration>(WatchInterval, 50 * (Clock::now() - start));
  }

  /// With no path among the options, the project is the editor's folder, or else its open files.
  llvm::Expected<Settings> settingsNow() const {
    llvm::Expected<Settings> settings = readSettings();
    if (!settings)
      return settings;
    settings->showsMap = settings->expectsEdits = true;
    if (!settings->paths.empty() || !settings->database.empty())
      return settings;
    if (hasRoot)
      settings->paths = {currentFolder()};
    else
      for (const Path &file : llvm::make_first_range(documents.open))
        settings->paths.push_back(file.name);
    return settings;
  }

  void startAnalysis() {
    if (!hasRoot && documents.open.empty())
      return adopt({});
    // This run will see what has changed so far.
    watch.hasChanged();
    analysisStart = std::chrono::system_clock::now();
    task.start([&] { return pack("", takeSnapshot(settingsNow(), documents)); },
               [this](llvm::Expected<std::string> bytes) {
                 adopt(bytes ? unpack<Snapshot>("", *bytes)
                             : Snapshot{.problem = llvm::toString(bytes.takeError())});
               });
  }

  void adopt(Snapshot fresh) {
    if (!fresh.problem.empty() && fresh.problem != snapshot.problem)
      tell("window/showMessage", MessageType::Warning, fresh.problem);
    snapshot = std::move(fresh);
    isOutdated = false;
    fixIsSound.clear();
    for (const std::string &path : snapshot.inputs)
      watch.addRead(path, analysisStart);
    publisher.publish({snapshot, documents});
  }

  void tell(llvm::StringRef method, MessageType type, llvm::StringRef words) {
    transport.notify(method, Object{{"type", static_cast<int>(type)},
                                    {"message", "cuconst-lint: " + printable(words)}});
  }

  /// Answers the request, unless a fix has yet to be tried.
  void advanceRequest() {
    const View view(snapshot, documents);
    std::vector<const Finding *> untried;
    Array actions;
    for (const Finding &finding : snapshot.findings) {
      if (finding.fix.empty() || !isOnLines(finding.where, request->file, request->range))
        continue;
      if (!fixIsSound.contains(&finding))
        untried.push_back(&finding);
      else if (fixIsSound[&finding])
        actions.push_back(fixAction(view, finding));
    }
    if (!untried.empty())
      return startTrial(untried);
    for (Value &action : suppressionActions(view, request->file, request->range))
      actions.push_back(std::move(action));
    std::exchange(request, std::nullopt)->reply(std::move(actions));
  }

  void startTrial(const std::vector<const Finding *> &findings) {
    task.start([&] { return pack("", objectionsTo(findings, settingsNow(), documents)); },
               [this, findings](llvm::Expected<std::string> bytes) {
                 const auto objections =
                     bytes ? unpack<std::vector<std::string>>("", *bytes)
                           : std::vector(findings.size(), llvm::toString(bytes.takeError()));
                 for (const auto &[finding, objection] : llvm::zip_equal(findings, objections)) {
                   fixIsSound[finding] = objection.empty();
                   if (!objection.empty())
                     tell("window/logMessage", MessageType::Info, objection);
                 }
               });
  }

  const SettingsReader readSettings;
  lsp::JSONTransport transport;
  lsp::MessageHandler handler{transport};
  Publisher publisher{transport};
  Phase phase = Phase::New;
  bool hasRoot = false;

  Documents documents;
  Watch watch;
  Clock::time_point nextLook;
  std::chrono::system_clock::time_point analysisStart;
  Task task;

  Snapshot snapshot;
  bool isOutdated = false;
  /// For the findings of the snapshot whose fixes have been tried.
  std::map<const Finding *, bool> fixIsSound;
  std::optional<ActionRequest> request;
};

} // namespace

bool serve(SettingsReader readSettings) { return Server(std::move(readSettings)).run(); }

} // namespace cuconst
