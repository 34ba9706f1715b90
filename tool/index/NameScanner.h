// Tells, from brackets alone, which functions a file defines and which identifiers it only
// declares.
#pragma once

#include "analysis/link/Linking.h"
#include "tool/index/Tokens.h"

namespace cuconst {

class NameScanner {
public:
  /// Takes the next token outside directives. Returns whether it is an identifier that does more
  /// than declare something.
  bool read(const Tokens &tokens);

  /// Whether the last token stands in the body of a function that only the device runs.
  bool isInDeviceBody() const {
    return state.braces && state.head.isForDevice && !state.head.isForHost;
  }

  /// Each branch of an #if starts from the state at the #if, since each may open the same brace.
  void openChain() { saved.push_back(state); }
  void nextBranch();
  void closeChain();

  std::vector<FileNames::Definition> takeFunctions();

private:
  /// What has been seen of a declaration in a namespace or a class.
  struct Head {
    /// Each identifier before a parenthesis: a macro may stand beside the function's name.
    llvm::SmallVector<NameHash, 2> names;
    int parentheses = 0;
    bool opensScope = false;
    bool isExtern = false;
    /// It begins with `template <>`, so its name may have arguments.
    bool isSpecialisation = false;
    bool isForDevice = false;
    bool isForHost = false;
    bool hasValue = false;
    bool isInMemberInitialisers = false;
  };
  struct State {
    Head head;
    /// The open braces of a body or of a value. Those of namespaces and classes do not count.
    int braces = 0;
    /// Where the functions whose body this is stand in `functions`.
    size_t firstOpen = 0;
    size_t endOpen = 0;
  };

  void readInBraces(const Tokens &tokens, bool isCalled);
  bool readIdentifier(llvm::StringRef name, llvm::StringRef after);
  void readPunctuation(llvm::StringRef text);
  void openBrace();

  State state;
  std::vector<State> saved;
  std::vector<FileNames::Definition> functions;
  llvm::StringRef previous;
  llvm::StringRef lastIdentifier;
  /// The tokens since the declaration or the parameter began end like a type.
  bool followsType = false;
};

} // namespace cuconst
