#include "checks/CheckList.h"
#include "tool/cli/Lint.h"
#include "tool/cli/Messages.h"
#include "tool/cli/Options.h"
#include "tool/lsp/Server.h"
#include "tool/report/Explain.h"

#include "llvm/Support/Process.h"

using namespace cuconst;

static llvm::Expected<ExitStatus> print(llvm::Expected<std::string> words) {
  if (!words)
    return words.takeError();
  llvm::outs() << *words;
  return NothingFound;
}

static llvm::Expected<ExitStatus> run(llvm::ArrayRef<const char *> arguments) {
  llvm::Expected<Settings> settings = parseOptions(arguments);
  if (!settings)
    return settings.takeError();
  llvm::raw_ostream &out = llvm::outs();
  switch (settings->action) {
  case Action::Lint:
    return lint(*settings);
  case Action::Serve:
    // The protocol asks for status 1 if the editor leaves without a shutdown.
    return serve([&] { return parseServerOptions(arguments); }) ? NothingFound : ExitStatus{1};
  case Action::Help:
    printHelp(out);
    break;
  case Action::Version:
    printVersion(out);
    break;
  case Action::ListChecks:
    for (const Check *check : allChecks())
      out << text("{0,-21} {1}{2}\n", check->name, check->summary,
                  settings->checks.contains(check->name.str()) ? "" : " (off)");
    break;
  case Action::Explain:
    return print(
        explainTopic(settings->topic, settings->isVerbose ? Detail::Whole : Detail::Short));
  case Action::WriteLesson:
    return print(writeLesson(settings->topic));
  }
  return NothingFound;
}

int main(int count, const char **arguments) {
  llvm::outs().enable_colors(llvm::outs().has_colors() &&
                             llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
  llvm::Expected<ExitStatus> status = run({arguments + 1, arguments + count});
  llvm::outs().flush();
  if (llvm::outs().has_error()) {
    say("error: cannot write to standard output: " + llvm::outs().error().message());
    llvm::outs().clear_error();
    llvm::consumeError(status.takeError());
    return Trouble;
  }
  if (status)
    return *status;
  llvm::handleAllErrors(status.takeError(),
                        [](const llvm::ErrorInfoBase &error) { say("error: " + error.message()); });
  return Trouble;
}
